#include "server/protocol/client.h"

#include "base/text.h"
#include "server/protocol/wire.h"

#include <nlohmann/json.hpp>

namespace dpucheck::server {
namespace {

enum MessageType : std::uint8_t { kWarning = 2, kInfo = 3 };

Json locationToJson(const Spot& spot) {
    return {{"uri", spot.uri}, {"range", rangeToJson(spot.range)}};
}

Json relatedToJson(const Diagnostic::Related& related) {
    return {{"message", related.message}, {"location", locationToJson(related.spot)}};
}

std::string messageWithNotes(const Diagnostic& diagnostic) {
    std::string message = diagnostic.message;
    for (const std::string& note : diagnostic.notes)
        message += base::concat("\nnote: ", note);
    return message;
}

std::string_view nameOf(Diagnostic::Related::Kind kind) {
    switch (kind) {
    case Diagnostic::Related::Kind::Note: return "note";
    case Diagnostic::Related::Kind::Declaration: return "declaration";
    case Diagnostic::Related::Kind::Caller: return "caller";
    }
    return {};
}

std::string_view prefixOf(Diagnostic::Stale stale) {
    switch (stale) {
    case Diagnostic::Stale::No: break;
    case Diagnostic::Stale::Edited: return "(stale: edited since the last run) ";
    case Diagnostic::Stale::EarlierRun: return "(stale: from an earlier run) ";
    case Diagnostic::Stale::BadConfig: return "(stale: the config has a mistake) ";
    }
    return {};
}

int severityNumber(rules::Severity severity) {
    return 4 - static_cast<int>(severity);
}

std::string_view nameOf(Status::State state) {
    switch (state) {
    case Status::State::NoTrace: return "no-trace";
    case Status::State::Clean: return "clean";
    case Status::State::Findings: return "findings";
    case Status::State::CouldNotCheck: return "could-not-check";
    case Status::State::Checking: return "checking";
    case Status::State::Running: return "running";
    }
    return {};
}

Json statusToJson(const Status& status) {
    Json json = {
        {"state", nameOf(status.state)}, {"message", withoutLinks(status.message)}, {"findings", status.findings}};
    if (status.isStale)
        json["stale"] = true;
    if (status.time)
        json["time"] = {{"seconds", status.time->seconds},
                        {"before", status.time->before ? Json(*status.time->before) : Json()},
                        {"text", status.time->brief()}};
    if (const std::optional<adapters::RunProgress>& run = status.progress)
        json["progress"] = {{"dpus", run->dpus},
                            {"launch", run->launch},
                            {"instructions", run->instructions},
                            {"seed", run->seed ? Json(*run->seed) : Json()}};
    return json;
}

} // namespace

void Client::setCapabilities(const Json& capabilities) {
    showsRelated_ = member(capabilities, {"textDocument", "publishDiagnostics", "relatedInformation"}) == true;
    linksCodes_ = member(capabilities, {"textDocument", "publishDiagnostics", "codeDescriptionSupport"}) == true;
    takesData_ = member(capabilities, {"textDocument", "publishDiagnostics", "dataSupport"}) == true;
    showsProgress_ = member(capabilities, {"window", "workDoneProgress"}) == true;
    refreshesLenses_ = member(capabilities, {"workspace", "codeLens", "refreshSupport"}) == true;
}

void Client::refreshCodeLenses() {
    if (refreshesLenses_)
        rpc_.request("workspace/codeLens/refresh", nullptr, [] {});
}

void Client::showDiagnostics(const std::vector<Diagnostic>& diagnostics) {
    decltype(published_) byFile;
    for (const auto& [uri, shown] : published_)
        if (!shown.empty())
            byFile[uri] = Json::array();
    for (const Diagnostic& diagnostic : diagnostics)
        byFile[diagnostic.spot.uri].push_back(toJson(diagnostic));
    for (const auto& [uri, list] : byFile)
        if (published_[uri] != list)
            rpc_.notify("textDocument/publishDiagnostics", {{"uri", uri}, {"diagnostics", list}});
    published_ = std::move(byFile);
}

void Client::forget(const std::string& uri) {
    if (const auto found = published_.find(uri); found != published_.end() && !found->second.empty())
        found->second = true; // Unlike any list, the empty one too.
}

Json Client::toJson(const Diagnostic& diagnostic) {
    const bool isStale = diagnostic.stale != Diagnostic::Stale::No;
    std::string message = base::concat(prefixOf(diagnostic.stale), messageWithNotes(diagnostic));
    if (!showsRelated_)
        for (const Diagnostic::Related& related : diagnostic.related)
            message += base::concat("\n", related.label, ": ", related.message);
    Json json = {{"range", rangeToJson(diagnostic.spot.range)},
                 {"severity",
                  severityNumber(isStale ? std::min(diagnostic.severity, rules::Severity::Info) : diagnostic.severity)},
                 {"source", "dpucheck"},
                 {"code", diagnostic.code},
                 {"message", message}};
    if (takesData_)
        json["data"] = {{"stale", isStale}};
    if (linksCodes_ && diagnostic.count != 0)
        if (const std::string& page = pages_.uriOf(diagnostic.config, diagnostic.code); !page.empty())
            json["codeDescription"] = {{"href", page}};
    if (showsRelated_)
        for (const Diagnostic::Related& related : diagnostic.related)
            json["relatedInformation"].push_back(relatedToJson(related));
    return json;
}

void Client::showStatus(const Status& status, unsigned percent) {
    if (status_ != status)
        rpc_.notify("dpucheck/status", statusToJson(status));
    status_ = status;
    if (showsProgress_)
        showProgress(status, percent);
}

void Client::showProgress(const Status& status, unsigned percent) {
    const bool isBusy = status.state >= Status::State::Checking;
    const std::string ofRun = status.state == Status::State::Running ? withoutLinks(status.message) : "";
    if (progress_ && (!isBusy || ofRun.empty() != progress_->ofRun.empty())) {
        progress_->ended = true;
        sendProgress(*progress_, "end");
        progress_.reset();
    }
    if (isBusy && !progress_) {
        progress_ =
            std::make_shared<Progress>(Progress{.token = base::concat("dpucheck/", ++progressCount_), .ofRun = ofRun});
        // A token may be used only once the editor has accepted it, and must then be, even if the check is over.
        rpc_.request("window/workDoneProgress/create", {{"token", progress_->token}}, [this, progress = progress_] {
            progress->begun = true;
            sendProgress(*progress, "begin");
            if (progress->ended)
                sendProgress(*progress, "end");
        });
    } else if (isBusy && (percent > progress_->percent || ofRun != progress_->ofRun)) {
        progress_->percent = percent;
        progress_->ofRun = ofRun;
        sendProgress(*progress_, "report");
    }
}

void Client::sendProgress(const Progress& progress, std::string_view kind) {
    if (!progress.begun)
        return;
    Json value = {{"kind", kind}};
    if (kind == "begin")
        value["title"] = progress.ofRun.empty() ? "Checking DPU traces" : "dpucheck";
    if (kind != "end" && !progress.ofRun.empty()) {
        value["message"] = progress.ofRun;
    } else if (kind != "end") {
        value["cancellable"] = true;
        value["percentage"] = progress.percent;
    }
    rpc_.notify("$/progress", {{"token", progress.token}, {"value", std::move(value)}});
}

bool Client::isCurrentProgress(const Json& token) const {
    return progress_ && token == progress_->token;
}

void Client::showProblems(const std::set<rules::Problem>& problems) {
    // A run of many DPUs has the same problem many times: the first of a kind is shown, and all are logged.
    std::set<rules::Problem::Kind> shown;
    for (const rules::Problem& problem : problems) {
        if (problems_.contains(problem))
            continue;
        const bool isMild =
            problem.severity() == rules::Severity::Info || problem.kind == rules::Problem::Kind::Unfinished;
        const Json message = {{"type", isMild ? kInfo : kWarning},
                              {"message", withoutLinks("dpucheck: " + problem.lineInEditor())}};
        rpc_.notify("window/logMessage", message);
        // That a source was edited is on its findings, and is what the user has just done.
        if (problem.cause != rules::Problem::Cause::EditedSource && shown.insert(problem.kind).second)
            rpc_.notify("window/showMessage", message);
    }
    problems_ = problems;
}

Json findingsToJson(const std::vector<Diagnostic>& diagnostics) {
    Json findings = Json::array();
    for (const Diagnostic& diagnostic : diagnostics) {
        if (diagnostic.count == 0 || !diagnostic.isFinding)
            continue;
        Json stack = Json::array();
        for (const Diagnostic::Frame& frame : diagnostic.stack)
            stack.push_back({{"function", frame.function},
                             {"address", frame.address},
                             {"location", frame.spot ? locationToJson(*frame.spot) : Json()}});
        Json places = Json::array();
        for (const Diagnostic::Related& related : diagnostic.related) {
            places.push_back(relatedToJson(related));
            places.back()["kind"] = nameOf(related.kind);
        }
        findings.push_back({{"rule", diagnostic.code},
                            {"severity", nameOf(diagnostic.severity)},
                            {"message", messageWithNotes(diagnostic)},
                            {"help", diagnostic.help},
                            {"location", locationToJson(diagnostic.spot)},
                            {"stale", diagnostic.stale != Diagnostic::Stale::No},
                            {"count", diagnostic.count},
                            {"tasklets", diagnostic.tasklets},
                            {"dpus", diagnostic.dpus},
                            {"debug", diagnostic.count == 0 || diagnostic.first.trace.empty()
                                          ? Json()
                                          : Json{{"trace", diagnostic.first.trace},
                                                 {"record", diagnostic.first.record},
                                                 {"cwd", diagnostic.project}}},
                            {"stack", std::move(stack)},
                            {"related", std::move(places)}});
    }
    return findings;
}

} // namespace dpucheck::server
