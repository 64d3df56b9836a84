#include "adapters/report/json_report.h"

#include "adapters/report/json_keys.h"
#include "adapters/report/phrases.h"

#include <nlohmann/json.hpp>

namespace dpucheck::adapters {
namespace {

using Json = nlohmann::ordered_json;

template <typename Item>
Json jsonOf(const Item& item);

/// Makes an object of the keys that it is shown.
struct ReportWriter {
    void need(const char* key, const auto& value) { json[key] = jsonOf(value); }
    void take(const char* key, const auto& value) { need(key, value); }
    void derived(const char* key, const auto& value) { need(key, value); }
    void rare(const char* key, const auto& value) {
        if constexpr (requires { value.empty(); }) {
            if (!value.empty())
                need(key, value);
        } else if (value) {
            need(key, value);
        }
    }

    Json json = Json::object();
};

template <typename Item>
Json jsonOf(const Item& item) {
    if constexpr (std::is_arithmetic_v<Item> || std::same_as<Item, std::string>) {
        return item;
    } else if constexpr (std::same_as<Item, rules::Severity>) {
        return rules::nameOf(item);
    } else if constexpr (std::is_enum_v<Item>) {
        return namesOf(item)[static_cast<std::size_t>(item)];
    } else if constexpr (requires { item.has_value(); }) {
        return item ? jsonOf(*item) : Json();
    } else if constexpr (std::ranges::range<Item>) {
        Json array = Json::array();
        for (const auto& element : item)
            array.push_back(jsonOf(element));
        return array;
    } else {
        ReportWriter writer;
        if constexpr (requires { item.second; })
            keysOf(writer, item.first, item.second);
        else
            keysOf(writer, item);
        return std::move(writer.json);
    }
}

Json silencedCounts(const rules::Report& report) {
    Json json;
    for (const rules::Silence silence : {rules::Silence::Comment, rules::Silence::Config, rules::Silence::Baseline})
        json[rules::kSilenceNames.at(static_cast<std::size_t>(silence))] = report.countSilenced(silence);
    return json;
}

} // namespace

Json jsonOfProblem(const rules::Problem& problem) {
    return jsonOf(problem);
}

Json jsonOfTime(const rules::RunTime& time) {
    return jsonOf(time);
}

Json jsonOfReport(const rules::Report& report) {
    ReportWriter writer{{{"version", kReportVersion}}};
    keysOf(writer, report);
    Json& json = writer.json;
    json["summary"] = {{"traces", report.traces},
                       {"instructions", report.instructions},
                       {"complete", report.complete()},
                       {"silenced", silencedCounts(report)}};
    if (const std::vector<std::string> lacked = checksLackedBy(report); !lacked.empty())
        json["summary"]["not_checked"] = lacked;
    if (!report.simulators.empty())
        json["simulator"] = report.simulators.size() == 1 ? *report.simulators.begin() : "both";
    if (!report.profile.empty()) {
        const rules::Profile::LineShare lines = report.profile.lineShare();
        json["summary"]["lines"] = {{"run", lines.run}, {"total", lines.total}};
    }
    lastKeysOf(writer, report);
    return std::move(json);
}

std::string jsonReport(const rules::Report& report, const ReportOrigin& origin) {
    Json json = jsonOfReport(report);
    if (Json project = jsonOf(origin); !project.empty())
        json["project"] = std::move(project);
    // Escaping all but ASCII keeps control characters of every kind off a terminal.
    return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

} // namespace dpucheck::adapters
