#include "adapters/report/sarif_report.h"

#include "adapters/report/phrases.h"
#include "adapters/report/text/terminal.h"
#include "base/text.h"
#include "base/uri.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>

namespace dpucheck::adapters {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view kSarifSchema =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
constexpr const char* kSourceRoot = "%SRCROOT%";

std::string_view sarifLevel(rules::Severity severity) {
    return severity >= rules::Severity::Warning ? rules::nameOf(severity) : "note";
}

/// Viewers print these strings, some of them to a terminal.
std::string sarifText(const std::string& text) {
    std::istringstream lines(text);
    std::string safe;
    for (std::string line; std::getline(lines, line);)
        safe += base::concat(safe.empty() ? "" : "\n", printable(line));
    return safe;
}

/// In a message `{0}` is a placeholder and `[text](target)` is a link.
Json sarifMessage(const std::string& raw) {
    const std::string text = sarifText(raw);
    const bool looksLinked = text.find("](") != std::string::npos;
    std::string escaped;
    for (const char letter : text) {
        if (letter == '{' || letter == '}')
            escaped += letter;
        else if (looksLinked && (letter == '[' || letter == ']' || letter == '\\'))
            escaped += '\\';
        escaped += letter;
    }
    return {{"text", escaped}};
}

Json sarifArtifact(std::string_view file) {
    const std::string uri = base::uriOf(file);
    if (file.starts_with('/'))
        return {{"uri", uri}};
    return {{"uri", uri}, {"uriBaseId", kSourceRoot}};
}

/// The rule's `help`, unless it quotes a finding's values.
std::string fixedHelpOf(const rules::Rule& rule) {
    std::string help;
    if (rule.triggers.empty())
        return help;
    for (const rules::Template::Part& part : rule.triggers.front().help.parts) {
        if (part.value)
            return {};
        help += part.text;
    }
    return help;
}

std::string sarifHelp(const rules::RuleDocs& docs, const std::string& help, bool markdown) {
    std::string page = sarifText(docs.summary);
    for (const std::string& paragraph : {docs.explanation, help})
        if (!paragraph.empty())
            page += base::concat("\n\n", sarifText(paragraph));
    for (const auto& [heading, code] : {std::pair{"Example:", docs.example}, std::pair{"Repair:", docs.repair}})
        if (!code.empty())
            page += base::concat("\n\n", heading, "\n\n", markdown ? "```c\n" : "", sarifText(code),
                                 markdown ? "\n```" : "");
    return page;
}

Json sarifRule(const rules::Rule& rule) {
    rules::RuleDocs docs = rule.docs();
    if (docs.summary.empty())
        docs.summary = base::concat("The project's rule ", rule.id, '.');
    const std::string help = fixedHelpOf(rule);
    Json json = {{"id", rule.id},
                 {"shortDescription", {{"text", sarifText(docs.summary)}}},
                 {"fullDescription", {{"text", sarifText(docs.explanation.empty() ? docs.summary : docs.explanation)}}},
                 {"help", {{"text", sarifHelp(docs, help, false)}}},
                 {"defaultConfiguration", {{"enabled", rule.enabled}, {"level", sarifLevel(rule.severity)}}}};
    // What a project wrote is never offered as markup.
    if (rule.builtin && !rule.changed)
        json["help"]["markdown"] = sarifHelp(docs, help, true);
    return json;
}

Json sarifInvocation(const rules::Report& report) {
    Json notifications = Json::array();
    for (const rules::Problem& problem : report.problems) {
        Json json = {{"level", sarifLevel(problem.severity())}, {"message", sarifMessage(problem.line())}};
        notifications.push_back(std::move(json));
    }
    return {{"executionSuccessful", report.complete()}, {"toolExecutionNotifications", std::move(notifications)}};
}

class SarifWriter {
public:
    SarifWriter(const rules::Config& config, Checkout checkout) : checkout_(std::move(checkout)) {
        for (const rules::Rule& rule : config.rules)
            addRule(rule);
    }

    Json run(const rules::Report& report, std::string_view version) {
        Json results = Json::array();
        for (const rules::Finding& finding : report.findings)
            results.push_back(result(finding));
        for (const rules::Finding& finding : report.silenced)
            if (finding.count >= finding.minCount)
                results.push_back(result(finding));
        return {{"tool", {{"driver", {{"name", "dpucheck"}, {"version", version}, {"rules", rules_}}}}},
                {"invocations", Json::array({sarifInvocation(report)})},
                {"originalUriBaseIds", {{kSourceRoot, {{"description", sarifMessage("The top of the checkout.")}}}}},
                {"columnKind", "utf16CodeUnits"},
                {"results", std::move(results)},
                {"properties", {{"traces", report.traces}, {"instructions", report.instructions}}}};
    }

private:
    void addRule(const rules::Rule& rule) {
        ruleIndices_[rule.id] = rules_.size();
        rules_.push_back(sarifRule(rule));
    }

    /// A merged report may have rules that this config lacks.
    std::size_t ruleIndex(const rules::Finding& finding) {
        if (!ruleIndices_.contains(finding.rule)) {
            rules::Rule rule{.id = finding.rule, .severity = finding.severity};
            if (rule.id == rules::kUnusedSuppression)
                rule.ownDocs.summary = "A suppression or an ignore comment that silenced nothing.";
            const rules::Rule* own = finding.config ? finding.config->findRule(finding.rule) : nullptr;
            addRule(own ? *own : rule);
        }
        return ruleIndices_.at(finding.rule);
    }

    /// GitHub refuses the whole file if one location has no file, so the finding's own stands in.
    Json location(const rules::Finding& finding, const rules::Location& inProject, const std::string& function = {}) {
        const rules::Location at = checkout_.locate(inProject.file.empty() ? finding.nearestFile() : inProject);
        Json json;
        json["physicalLocation"]["artifactLocation"] = sarifArtifact(at.file.empty() ? "." : at.file);
        if (!at.file.empty() && at.line != 0) {
            Json& region = json["physicalLocation"]["region"];
            for (const auto& [key, number] : {std::pair{"startLine", at.line}, std::pair{"startColumn", at.column},
                                              std::pair{"endLine", at.endLine}, std::pair{"endColumn", at.endColumn}})
                if (number != 0)
                    region[key] = number;
        }
        if (!function.empty())
            json["logicalLocations"].push_back({{"name", printable(function)}, {"kind", "function"}});
        return json;
    }

    Json stack(const rules::Finding& finding) {
        Json frames = Json::array();
        for (const rules::Finding::Frame& frame : finding.stack) {
            Json json = {{"location", location(finding, frame.location, frame.function)}};
            json["location"]["message"] = sarifMessage(frame.function);
            if (finding.first.tasklet != engine::kNoTasklet)
                json["threadId"] = finding.first.tasklet;
            frames.push_back(std::move(json));
        }
        return {{"message", sarifMessage(countPhrase(finding))}, {"frames", std::move(frames)}};
    }

    /// Findings in one statement share a fingerprint, which would make a viewer take them for one.
    std::string fingerprint(const rules::Finding& finding) {
        const unsigned earlier = fingerprintUses_[finding.fingerprint]++;
        return earlier == 0 ? finding.fingerprint : base::concat(finding.fingerprint, ':', earlier + 1);
    }

    static Json suppressions(rules::Silence silence) {
        if (silence == rules::Silence::None)
            return Json::array();
        const char* why = silence == rules::Silence::Comment  ? "An ignore comment names it."
                          : silence == rules::Silence::Config ? "The config suppresses it."
                                                              : "It is in the baseline.";
        return Json::array(
            {{{"kind", silence == rules::Silence::Comment ? "inSource" : "external"}, {"justification", why}}});
    }

    Json result(const rules::Finding& finding) {
        Json place = location(finding, finding.location, finding.stack.empty() ? "" : finding.stack.front().function);
        if (!finding.label.empty())
            place["message"] = sarifMessage(finding.label);
        Json json = {{"ruleId", finding.rule},
                     {"ruleIndex", ruleIndex(finding)},
                     {"level", sarifLevel(finding.severity)},
                     {"message", sarifMessage(headlinePhrase(finding))},
                     {"locations", Json::array({std::move(place)})},
                     {"partialFingerprints", {{"dpucheck/v1", fingerprint(finding)}}},
                     {"suppressions", suppressions(finding.silence)}};
        if (finding.count != 0)
            json["occurrenceCount"] = finding.count;
        if (!finding.stack.empty())
            json["stacks"].push_back(stack(finding));
        for (const rules::Finding::Related& related : finding.related) {
            Json entry = location(finding, related.location);
            entry["id"] = json["relatedLocations"].size() + 1;
            entry["message"] = sarifMessage(related.message);
            json["relatedLocations"].push_back(std::move(entry));
        }
        json["properties"] = {{"severity", rules::nameOf(finding.severity)},
                              {"help", sarifText(finding.help)},
                              {"tasklets", finding.tasklets},
                              {"dpus", finding.dpus}};
        return json;
    }

    Checkout checkout_;
    Json rules_ = Json::array();
    std::map<std::string, std::size_t> ruleIndices_;
    std::map<std::string, unsigned> fingerprintUses_;
};

} // namespace

std::string sarifReport(const rules::Report& report, const rules::Config& config, Checkout checkout,
                        std::string_view version) {
    const Json log = {{"$schema", kSarifSchema},
                      {"version", "2.1.0"},
                      {"runs", Json::array({SarifWriter(config, std::move(checkout)).run(report, version)})}};
    return log.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

} // namespace dpucheck::adapters
