#include "adapters/report/phrases.h"

#include "adapters/run_record.h"
#include "base/text.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace dpucheck::adapters {
namespace {

constexpr std::size_t kInnerFrames = 6;
constexpr std::size_t kOuterFrames = 2;
constexpr std::size_t kNamedDpus = 4;

std::string joined(const std::vector<std::string>& parts) {
    std::string out;
    for (const std::string& part : parts)
        out += base::concat(out.empty() ? "" : ", ", part);
    return out;
}

std::string amount(std::uint64_t number, std::string_view noun) {
    return base::concat(grouped(number), ' ', noun, number == 1 ? "" : "s");
}

std::string framePhrase(const rules::Finding::Frame& frame) {
    const rules::Location& at = frame.location;
    return base::concat(frame.function.empty() ? "unnamed code" : frame.function, " (",
                        at.line != 0 ? base::concat(at.file, ':', at.line) : base::hex(frame.address), ')');
}

std::string taskletsPhrase(const std::set<int>& tasklets) {
    std::vector<std::string> runs;
    const auto begin = tasklets.lower_bound(0);
    for (auto at = begin; at != tasklets.end();) {
        const int first = *at;
        int last = first;
        while (++at != tasklets.end() && *at == last + 1)
            ++last;
        runs.push_back(first == last ? base::concat(first) : base::concat(first, '-', last));
    }
    if (runs.empty())
        return {};
    return base::concat(std::next(begin) == tasklets.end() ? "by tasklet " : "by tasklets ", joined(runs), ' ');
}

std::string dpusPhrase(const std::set<std::string>& dpus) {
    if (dpus.size() == 1)
        return base::concat("DPU ", *dpus.begin());
    if (dpus.size() > kNamedDpus)
        return amount(dpus.size(), "DPU");
    return base::concat(amount(dpus.size(), "DPU"), " (", joined({dpus.begin(), dpus.end()}), ')');
}

std::string silencedPhrase(const rules::Report& report) {
    std::vector<std::string> parts;
    for (const auto& [silence, name] :
         {std::pair(rules::Silence::Comment, "comments"), std::pair(rules::Silence::Config, "the config"),
          std::pair(rules::Silence::Baseline, "the baseline")})
        if (const std::size_t count = report.countSilenced(silence); count != 0)
            parts.push_back(base::concat(grouped(count), parts.empty() ? " silenced by " : " by ", name));
    return parts.empty() ? "" : base::concat("; ", joined(parts));
}

std::string_view simulatorPhrase(const rules::Report& report) {
    if (report.simulators.size() != 1)
        return report.simulators.empty() ? "" : ", on the built-in and the vendor's simulator";
    return *report.simulators.begin() == rules::kBuiltinSimulator ? ", on the built-in simulator"
                                                                  : ", on the vendor's simulator";
}

std::string lineSharePhrase(const rules::Profile& profile) {
    const auto [run, total] = profile.lineShare();
    return total == 0 ? ""
                      : base::concat("; ", grouped(run), " of ", amount(total, "line"), " ran (",
                                     percentPhrase(run, total), ')');
}

std::string lackedPhrase(const rules::Report& report) {
    const std::vector<std::string> lacked = checksLackedBy(report);
    return lacked.empty() ? "" : base::concat("; not checked without -g: ", joined(lacked));
}

} // namespace

std::vector<std::string> checksLackedBy(const rules::Report& report) {
    if (!report.has(rules::Problem::Cause::NoDebugInfo))
        return {};
    return {"bounds of locals", "rows and members", "constant subscripts", "lengths of inlined DMAs", "volatile flags"};
}

std::string grouped(std::uint64_t number) {
    std::string digits = base::concat(number);
    for (std::size_t at = digits.size(); at > 3; at -= 3)
        digits.insert(at - 3, 1, ',');
    return digits;
}

std::string percentPhrase(std::uint64_t part, std::uint64_t whole) {
    if (part == 0 || part >= whole)
        return part == 0 ? "0.0%" : "100.0%";
    const long tenths =
        std::clamp(std::lround(1000 * static_cast<double>(part) / static_cast<double>(whole)), 0L, 999L);
    return base::concat(tenths / 10, '.', tenths % 10, '%');
}

std::string changePhrase(std::uint64_t before, std::uint64_t now) {
    if (before == 0)
        return "new";
    const auto tenths = std::llround(1000 * std::abs(static_cast<double>(now) / static_cast<double>(before) - 1));
    return base::concat(now < before ? '-' : '+', tenths / 10, '.', tenths % 10, '%');
}

std::string placePhrase(const rules::Location& location) {
    std::string out = location.file;
    if (location.line != 0)
        out += base::concat(':', location.line);
    if (location.line != 0 && location.column != 0)
        out += base::concat(':', location.column);
    return out;
}

std::string valuesPhrase(const rules::Finding& finding) {
    std::string out;
    for (const rules::Finding::Value& value : finding.values)
        out += base::concat(out.empty() ? "where " : ", ", value.name, " = ", value.text);
    return out;
}

std::string stackPhrase(const rules::Finding& finding) {
    return framesPhrase(finding.stack);
}

std::string hostPhrase(const rules::Finding& finding) {
    const rules::Finding::Host& host = finding.host;
    if (host.stack.size() < 2 && host.command.empty())
        return {};
    return base::concat(host.launch != 0 ? "launched" : "called",
                        host.command.empty() ? "" : base::concat(" by `", host.command, '`'),
                        host.stack.empty() ? "" : " " + framesPhrase(host.stack));
}

std::string leadsPhrase(const rules::Report& report) {
    const auto leads = std::ranges::count_if(report.findings, &rules::Finding::isLead);
    if (!report.needsLeads() || report.traces == 0)
        return {};
    return base::concat("the host failed, and no error explains why; ",
                        leads == 0   ? "--stats shows who wrote and who read each range of MRAM"
                        : leads == 1 ? "the first finding is a lead"
                                     : base::concat("the first ", leads, " findings are leads"));
}

std::string framesPhrase(std::span<const rules::Finding::Frame> stack) {
    std::vector<std::pair<std::string, std::size_t>> runs;
    for (const rules::Finding::Frame& frame : stack) {
        std::string text = framePhrase(frame);
        if (runs.empty() || runs.back().first != text)
            runs.emplace_back(std::move(text), 0);
        ++runs.back().second;
    }
    const bool folds = runs.size() > kInnerFrames + kOuterFrames + 1;
    std::vector<std::string> parts;
    std::size_t hidden = 0;
    for (std::size_t at = 0; at < runs.size(); ++at) {
        const auto& [text, times] = runs[at];
        if (folds && at >= kInnerFrames && at < runs.size() - kOuterFrames) {
            hidden += times;
            continue;
        }
        if (hidden != 0)
            parts.push_back(base::concat("through ", amount(std::exchange(hidden, 0), "more call")));
        parts.push_back(
            base::concat(at == 0 ? "in " : "called from ", text, times > 1 ? base::concat(' ', times, " deep") : ""));
    }
    return joined(parts);
}

std::string countPhrase(const rules::Finding& finding) {
    if (finding.count == 0 || finding.isTotal)
        return {};
    const std::string times = finding.count == 1 ? "once" : amount(finding.count, "time");
    if (finding.dpus.empty())
        return times + ", in the host";
    return base::concat(times, ", ", taskletsPhrase(finding.tasklets), "on ", dpusPhrase(finding.dpus));
}

std::string firstPhrase(const rules::Finding& finding) {
    if (finding.count == 0 || finding.dpus.empty())
        return {};
    const rules::Occurrence& first = finding.first;
    const std::uint32_t launch = finding.host.launch != 0 ? finding.host.launch : first.launch;
    return base::concat("first ", finding.dpus.size() > 1 ? base::concat("on DPU ", first.dpu, ' ') : "",
                        first.launch != 0 ? base::concat("in launch ", launch) : "before any launch", ", at record ",
                        first.record);
}

std::string schedulePhrase(const rules::Finding& finding) {
    if (finding.failsUnder)
        return base::concat("this race can change the result: the host fails under --seed ", *finding.failsUnder);
    return finding.first.seed ? base::concat("seen under the schedule of --seed ", *finding.first.seed) : "";
}

std::string detailsPhrase(const rules::Finding& finding) {
    std::string body = finding.message;
    for (const rules::Finding::Related& related : finding.related)
        body += base::concat('\n', related.location.file.empty() ? "note" : placePhrase(related.location), ": ",
                             related.message);
    for (const auto phrase : {valuesPhrase, stackPhrase, countPhrase, hostPhrase, schedulePhrase})
        if (const std::string line = phrase(finding); !line.empty())
            body += base::concat('\n', line);
    if (!finding.help.empty())
        body += base::concat("\nhelp: ", finding.help);
    return body;
}

std::string headlinePhrase(const rules::Finding& finding) {
    const std::string schedule = schedulePhrase(finding);
    return schedule.empty() ? finding.message : base::concat(finding.message, "; ", schedule);
}

std::string progressPhrase(const RunProgress& progress) {
    return base::concat(progress.seed ? base::concat("seed ", *progress.seed, ", ") : "", amount(progress.dpus, "DPU"),
                        ", launch ", progress.launch, ", ", amount(progress.instructions, "instruction"), ", ",
                        amount(progress.findings, "finding"));
}

std::string summaryPhrase(const rules::Report& report) {
    std::vector<std::string> parts;
    for (const rules::Severity severity :
         {rules::Severity::Error, rules::Severity::Warning, rules::Severity::Info, rules::Severity::Hint})
        if (const auto count = std::ranges::count(report.findings, severity, &rules::Finding::severity))
            parts.push_back(
                amount(count, severity == rules::Severity::Info ? "info finding" : rules::nameOf(severity)));
    const std::string totals =
        base::concat(parts.empty() ? "no findings" : joined(parts), " in ", amount(report.traces, "trace"), ", ",
                     amount(report.instructions, "instruction"), simulatorPhrase(report), silencedPhrase(report),
                     lineSharePhrase(report.profile), lackedPhrase(report));
    return report.complete() ? totals : base::concat("the check is incomplete: ", totals);
}

} // namespace dpucheck::adapters
