#include "adapters/kept_report.h"

#include "adapters/report/json_reader.h"
#include "adapters/run_record.h"
#include "adapters/trace/host_json.h"
#include "base/error.h"

namespace dpucheck::adapters {
namespace {

HostJson judgeOf(const rules::Config& config) {
    return {{"release", DPUCHECK_VERSION}, {"rules", config.digest}};
}

} // namespace

std::string textOfKeptReport(const rules::Report& report, const rules::Config& config) {
    HostJson json = jsonOfReport(report);
    json["problems"] = jsonOfProblems(report.problems);
    return textOf(HostJson{{"judge", judgeOf(config)}, {"report", std::move(json)}, {"hiders", report.hiders}});
}

std::optional<rules::Report> readKeptReport(std::string_view text, const rules::Config& config) try {
    const HostJson json = HostJson::parse(text, refuseDeepNesting);
    if (json.at("judge") != judgeOf(config))
        return std::nullopt;
    rules::Report report = readJsonReport(json.at("report"));
    json.at("hiders").get_to(report.hiders);
    report.isTimed = !report.profile.time.empty();
    return report;
} catch (const HostJson::exception&) {
    throw base::Error("it is damaged");
}

} // namespace dpucheck::adapters
