#include "cli/authoring/rule_list.h"

#include "adapters/project_files.h"
#include "adapters/report/text/terminal.h"
#include "base/text.h"
#include "rules/fields/fields.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace dpucheck::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t kSeverityColumn = 9;

/// A rule as one entry of `overrides` leaves it.
struct Variant {
    std::vector<std::string> files;
    rules::Rule rule;
};

std::vector<Variant> variantsOf(const rules::Rule& rule, const rules::Config& config) {
    std::vector<Variant> variants;
    for (const rules::Override& entry : config.overrides)
        for (const rules::RuleChange& change : entry.changes)
            if (config.rules[change.rule].id == rule.id) {
                variants.push_back({entry.files, rule});
                change.apply(variants.back().rule);
            }
    return variants;
}

std::string_view severityOf(const rules::Rule& rule) {
    return rule.enabled ? rules::nameOf(rule.severity) : "off";
}

std::string fileOf(const rules::Origin& origin, const rules::Config& config) {
    return adapters::ProjectFiles(config.folder).display(origin.file);
}

std::string oneLine(std::string text) {
    std::ranges::replace(text, '\n', ' ');
    text.erase(text.find_last_not_of(' ') + 1);
    return text;
}

/// A project's rule need not have a summary; its condition then says the most.
std::string summaryOf(const rules::Rule& rule) {
    const std::string summary = rule.docs().summary;
    if (!summary.empty())
        return oneLine(summary);
    const std::string event = base::concat('`', rules::nameOf(rule.triggers.front().event), "` events");
    return rule.triggers.front().whenText.empty()
               ? "All " + event
               : base::concat(event, " when ", oneLine(rule.triggers.front().whenText));
}

std::string describe(const Variant& variant, const rules::Rule& base) {
    std::string text = "in";
    for (const std::string& glob : variant.files)
        text += base::concat(&glob == variant.files.data() ? " " : ", ", glob);
    text += base::concat(": ", severityOf(variant.rule));
    if (variant.rule.triggers.front().whenText != base.triggers.front().whenText)
        text += base::concat(", when ", oneLine(variant.rule.triggers.front().whenText));
    for (const std::string& exception : variant.rule.triggers.front().unlessTexts)
        if (std::ranges::count(base.triggers.front().unlessTexts, exception) == 0)
            text += base::concat(", unless ", oneLine(exception));
    if (variant.rule.minCount != base.minCount)
        text += base::concat(", min-count ", variant.rule.minCount);
    return text;
}

Json jsonOf(const std::optional<rules::Origin>& origin, const rules::Config& config) {
    return origin ? Json{{"file", fileOf(*origin, config)}, {"line", origin->line}} : Json();
}

Json settingsOf(const rules::Rule& rule) {
    return {{"severity", severityOf(rule)},
            {"when", rule.triggers.front().whenText},
            {"unless", rule.triggers.front().unlessTexts},
            {"min_count", rule.minCount}};
}

} // namespace

std::vector<std::string> provenanceOf(const rules::Rule& rule, const rules::Config& config) {
    std::vector<std::string> lines;
    if (rule.defined)
        lines.push_back(base::concat("defined at ", fileOf(*rule.defined, config), ':', rule.defined->line));
    if (rule.changed)
        lines.push_back(base::concat("changed at ", fileOf(*rule.changed, config), ':', rule.changed->line));
    for (const Variant& variant : variantsOf(rule, config))
        lines.push_back(describe(variant, rule));
    return lines;
}

std::string ruleListText(const rules::Config& config) {
    std::size_t idColumn = 0;
    for (const rules::Rule& rule : config.rules)
        idColumn = std::max(idColumn, rule.id.size() + 2);
    const auto padded = [](std::string_view text, std::size_t width) {
        return base::concat(text, std::string(width - text.size(), ' '));
    };
    std::string text;
    for (const rules::Rule& rule : config.rules) {
        text += base::concat(padded(rule.id, idColumn), padded(severityOf(rule), kSeverityColumn),
                             adapters::printable(summaryOf(rule)), '\n');
        for (const std::string& line : provenanceOf(rule, config))
            text += base::concat(padded("", idColumn + kSeverityColumn), "= ", adapters::printable(line), '\n');
    }
    const std::string source =
        config.file ? adapters::printable(config.file->lexically_proximate(std::filesystem::current_path()).string())
                    : "none";
    return base::concat(text, '\n',
                        base::counted(std::ranges::count(config.rules, true, &rules::Rule::builtin), "built-in rule"),
                        " and ", std::ranges::count(config.rules, false, &rules::Rule::builtin), " of the project's, ",
                        std::ranges::count(config.rules, false, &rules::Rule::enabled), " off; config: ", source, '\n');
}

std::string ruleListJson(const rules::Config& config) {
    Json rules = Json::array();
    for (const rules::Rule& rule : config.rules) {
        Json json = {{"id", rule.id},
                     {"summary", summaryOf(rule)},
                     {"builtin", rule.builtin},
                     {"event", rules::nameOf(rule.triggers.front().event)}};
        json.update(settingsOf(rule));
        json["defined"] = jsonOf(rule.defined, config);
        json["changed"] = jsonOf(rule.changed, config);
        json["overrides"] = Json::array();
        for (const Variant& variant : variantsOf(rule, config)) {
            Json entry = {{"files", variant.files}};
            entry.update(settingsOf(variant.rule));
            json["overrides"].push_back(std::move(entry));
        }
        rules.push_back(std::move(json));
    }
    const Json list = {{"version", 1}, {"rules", std::move(rules)}};
    return list.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

} // namespace dpucheck::cli
