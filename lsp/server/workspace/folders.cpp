#include "server/workspace/folders.h"

#include "adapters/report/html/html_report.h"
#include "adapters/trace/host_calls.h"
#include "base/error.h"
#include "base/folder_walk.h"
#include "base/text.h"
#include "server/features/code_lenses.h"
#include "server/text/paths.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace dpucheck::server {

namespace fs = std::filesystem;

Folders::Folders(framing::Transport& transport, Client& client, Sources& sources)
    : transport_(transport), client_(client), sources_(sources), drafts_(sources),
      workspace_(std::make_unique<Workspace>(listener())) {}

Workspace::Listener Folders::listener() {
    // Brings news to the protocol thread, unless that has shut down by then.
    const auto delivered = [this](auto action) {
        return [this, action](auto news) {
            transport_.post([this, action, news = std::move(news)]() mutable {
                if (workspace_)
                    action(std::move(news));
            });
        };
    };
    return {.progressed = delivered([this](unsigned percent) {
                percent_ = percent;
                showStatus();
            }),
            .checked = delivered([this](std::vector<Outcome> outcomes) { accept(std::move(outcomes)); }),
            .interrupted = delivered([this](std::string reason) {
                percent_.reset();
                interruption_ = std::move(reason);
                showStatus();
            }),
            .sourceChanged = delivered([this](const fs::path& file) {
                if (sources_.changedOnDisk(file))
                    textChanged(file);
            })};
}

void Folders::change(const std::vector<fs::path>& added, const std::vector<fs::path>& removed) {
    for (const fs::path& folder : removed)
        folders_.erase(resolved(folder));
    for (const fs::path& folder : added) {
        folders_.insert(resolved(folder));
        sources_.addFolder(folder);
    }
    workspace_->setFolders(folders_);
    if (!added.empty())
        percent_ = 0;
    showStatus();
}

std::optional<fs::path> Folders::projectOf(const fs::path& file) const {
    if (folders_.empty())
        return std::nullopt;
    fs::path folder = *folders_.begin();
    for (const fs::path& other : folders_)
        if (base::isInside(file, other))
            folder = other;
    const std::optional<fs::path> config = rules::findConfig(folder);
    return config ? config->parent_path() : folder;
}

void Folders::cancelChecks() {
    if (status().state == Status::State::Checking)
        workspace_->cancel();
}

void Folders::whenIdle(std::function<void()> done) {
    // Letting go of this fires it, whether the workspace is idle or has been stopped.
    const std::shared_ptr<void> pending(
        nullptr, [&transport = transport_, done = std::move(done)](void*) { transport.post(done); });
    workspace_->whenIdle([pending] {});
}

void Folders::textChanged(const fs::path& file) {
    if (!isProgramSource(file))
        reloadDrafts();
    showDiagnostics();
    showStatus();
}

void Folders::reloadDrafts() {
    Paths projects;
    for (const Outcome& outcome : outcomes_) {
        projects.insert(outcome.project);
        for (const rules::Finding& finding : outcome.report.findings)
            if (finding.config)
                projects.insert(finding.config->folder);
    }
    drafts_.reload({projects.begin(), projects.end()});
}

void Folders::showDiagnostics() {
    diagnostics_.clear();
    for (const Outcome& outcome : outcomes_)
        appendDiagnostics(outcome, std::bind_front(&ConfigDrafts::draftOf, &drafts_), sources_, diagnostics_);
    drafts_.replaceMistakes(diagnostics_);
    client_.showDiagnostics(diagnostics_);
}

std::vector<Diagnostic> Folders::findingsIn(const fs::path& file) const {
    std::vector<Diagnostic> findings;
    std::ranges::copy_if(diagnostics_, std::back_inserter(findings), [uri = sources_.uri(file)](const Diagnostic& one) {
        return one.count != 0 && one.spot.uri == uri;
    });
    return findings;
}

Json Folders::codeLenses(const fs::path& file) {
    return codeLensesOf(outcomes_, file, sources_);
}

Json Folders::hotLines(const fs::path& file) {
    return hotLinesOf(outcomes_, file, sources_);
}

Json Folders::page() const {
    const TimedRun timed = lastTimedRun(outcomes_);
    const auto ran = std::ranges::find_if(outcomes_, [](const Outcome& one) { return one.report.traces > 0; });
    if (!timed.outcome && ran == outcomes_.end())
        return nullptr;
    const Outcome& outcome = timed.outcome ? *timed.outcome : *ran;
    rules::Report report = outcome.report;
    if (timed.profile)
        report.profile = *timed.profile;
    try {
        if (const auto file = outcome.timelines.find(timed.written); timed.profile && file != outcome.timelines.end()) {
            rules::RunTime kept = adapters::readHostCalls(file->second, nullptr);
            report.profile.time.timelineDpu = std::move(kept.timelineDpu);
            report.profile.time.timeline = std::move(kept.timeline);
        }
    } catch (const base::Error&) { // A newer run has just replaced it.
    }
    return adapters::htmlReport(report, outcome.project);
}

std::string Folders::changedFile() const {
    for (const Outcome& outcome : outcomes_) {
        if (!outcome.changed.empty())
            return *outcome.changed.begin();
        for (const auto& [name, text] : outcome.sources)
            if (sources_.hasOtherCode(resolved(outcome.project / name), text))
                return name;
    }
    return {};
}

void Folders::stopRuns() {
    for (const Outcome& outcome : outcomes_)
        for (const auto& [folder, token] : outcome.runsUnderWay)
            if (!adapters::setMark(folder, token, adapters::RunMark::Stop))
                throw base::Error(base::concat(folder.string(), ": cannot be written, so the run cannot be stopped"));
}

Status Folders::status() const {
    Status status = statusOf(outcomes_, std::ranges::count(diagnostics_, true, &Diagnostic::isFinding), changedFile());
    if (percent_ && status.state != Status::State::Checking)
        return {Status::State::Checking, "Checking traces.", status.findings};
    if (!percent_ && !interruption_.empty())
        return {Status::State::CouldNotCheck, interruption_, status.findings};
    const TimedRun timed = lastTimedRun(outcomes_);
    if (timed.outcome && (status.state == Status::State::Clean || status.state == Status::State::Findings))
        if (const auto noted = times_.find(timed.outcome->project); noted != times_.end()) {
            status.time = noted->second.second;
            status.message += ' ' + noted->second.second.sentence();
        }
    return status;
}

void Folders::showStatus() {
    client_.showStatus(status(), percent_.value_or(0));
}

void Folders::noteTime() {
    const TimedRun timed = lastTimedRun(outcomes_);
    // A run that ended early would look quick.
    if (!timed.outcome || timed.outcome->status.state != Status::State::Clean)
        return;
    const auto [noted, isFirst] = times_.try_emplace(timed.outcome->project);
    auto& [written, change] = noted->second;
    if (!isFirst && written != timed.written)
        change.before = change.seconds;
    written = timed.written;
    change.seconds = timed.profile->time.seconds;
}

void Folders::accept(std::vector<Outcome> outcomes) {
    outcomes_ = std::move(outcomes);
    noteTime();
    percent_.reset();
    interruption_.clear();
    sources_.forgetRuns();
    reloadDrafts();
    showDiagnostics();
    std::set<rules::Problem> problems;
    for (const Outcome& outcome : outcomes_)
        problems.insert(outcome.report.problems.begin(), outcome.report.problems.end());
    if (status().state != Status::State::Running)
        client_.refreshCodeLenses();
    client_.showProblems(problems);
    showStatus();
}

} // namespace dpucheck::server
