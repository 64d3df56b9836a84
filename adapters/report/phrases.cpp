#include "adapters/report/phrases.h"

#include "engine/text.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace dpucheck {
namespace {

constexpr std::size_t kInnerFrames = 6;
constexpr std::size_t kOuterFrames = 2;
constexpr std::size_t kNamedDpus = 4;

std::string joined(const std::vector<std::string>& parts) {
    std::string out;
    for (const std::string& part : parts)
        out += concat(out.empty() ? "" : ", ", part);
    return out;
}

std::string amount(std::uint64_t number, std::string_view noun) {
    return concat(grouped(number), ' ', noun, number == 1 ? "" : "s");
}

std::string framePhrase(const Finding::Frame& frame) {
    const Location& at = frame.location;
    return concat(frame.function.empty() ? "unnamed code" : frame.function, " (",
                  at.line != 0 ? concat(at.file, ':', at.line) : hex(frame.address), ')');
}

std::string taskletsPhrase(const std::set<int>& tasklets) {
    std::vector<std::string> runs;
    const auto begin = tasklets.lower_bound(0);
    for (auto at = begin; at != tasklets.end();) {
        const int first = *at;
        int last = first;
        while (++at != tasklets.end() && *at == last + 1)
            ++last;
        runs.push_back(first == last ? concat(first) : concat(first, '-', last));
    }
    if (runs.empty())
        return {};
    return concat(std::next(begin) == tasklets.end() ? "by tasklet " : "by tasklets ", joined(runs), ' ');
}

/// The simulator's "0000-00" is its first DPU, "DPU 0". Any other keeps the name that its trace file has.
std::string dpuName(const std::string& dpu) {
    return dpu == "0000-00" ? "0" : dpu;
}

std::string dpusPhrase(const std::set<std::string>& dpus) {
    if (dpus.size() == 1)
        return concat("DPU ", dpuName(*dpus.begin()));
    if (dpus.empty() || dpus.size() > kNamedDpus)
        return amount(dpus.size(), "DPU");
    return concat(amount(dpus.size(), "DPU"), " (", joined({dpus.begin(), dpus.end()}), ')');
}

std::string silencedPhrase(const Report& report) {
    std::vector<std::string> parts;
    for (const auto& [silence, name] :
         {std::pair(Silence::Comment, "comments"), std::pair(Silence::Config, "the config"),
          std::pair(Silence::Baseline, "the baseline")})
        if (const std::size_t count = report.countSilenced(silence); count != 0)
            parts.push_back(concat(grouped(count), parts.empty() ? " silenced by " : " by ", name));
    return parts.empty() ? "" : concat("; ", joined(parts));
}

std::string lineSharePhrase(const Profile& profile) {
    const auto [run, total] = profile.lineShare();
    return total == 0
               ? ""
               : concat("; ", grouped(run), " of ", amount(total, "line"), " ran (", percentPhrase(run, total), ')');
}

} // namespace

std::string grouped(std::uint64_t number) {
    std::string digits = concat(number);
    for (std::size_t at = digits.size(); at > 3; at -= 3)
        digits.insert(at - 3, 1, ',');
    return digits;
}

std::string percentPhrase(std::uint64_t part, std::uint64_t whole) {
    if (part == 0 || part >= whole)
        return part == 0 ? "0.0%" : "100.0%";
    const long tenths =
        std::clamp(std::lround(1000 * static_cast<double>(part) / static_cast<double>(whole)), 0L, 999L);
    return concat(tenths / 10, '.', tenths % 10, '%');
}

std::string placePhrase(const Location& location) {
    std::string out = location.file;
    if (location.line != 0)
        out += concat(':', location.line);
    if (location.line != 0 && location.column != 0)
        out += concat(':', location.column);
    return out;
}

std::string valuesPhrase(const Finding& finding) {
    std::string out;
    for (const Finding::Value& value : finding.values)
        out += concat(out.empty() ? "where " : ", ", value.name, " = ", value.text);
    return out;
}

std::string stackPhrase(const Finding& finding) {
    std::vector<std::pair<std::string, std::size_t>> runs;
    for (const Finding::Frame& frame : finding.stack) {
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
            parts.push_back(concat("through ", amount(std::exchange(hidden, 0), "more call")));
        parts.push_back(concat(at == 0 ? "in " : "called from ", text, times > 1 ? concat(' ', times, " deep") : ""));
    }
    return joined(parts);
}

std::string countPhrase(const Finding& finding) {
    if (finding.count == 0)
        return {};
    return concat(finding.count == 1 ? "once" : amount(finding.count, "time"), ", ", taskletsPhrase(finding.tasklets),
                  "on ", dpusPhrase(finding.dpus));
}

std::string firstPhrase(const Finding& finding) {
    if (finding.count == 0)
        return {};
    const Occurrence& first = finding.first;
    return concat("first ", finding.dpus.size() > 1 ? concat("on DPU ", first.dpu, ' ') : "",
                  first.launch != 0 ? concat("in launch ", first.launch) : "before any launch", ", at record ",
                  first.record);
}

std::string summaryPhrase(const Report& report) {
    std::vector<std::string> parts;
    for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Info, Severity::Hint})
        if (const auto count = std::ranges::count(report.findings, severity, &Finding::severity))
            parts.push_back(amount(count, severity == Severity::Info ? "info finding" : nameOf(severity)));
    const std::string totals =
        concat(parts.empty() ? "no findings" : joined(parts), " in ", amount(report.traces, "trace"), ", ",
               amount(report.instructions, "instruction"), silencedPhrase(report), lineSharePhrase(report.profile));
    return report.complete() ? totals : concat("the check is incomplete: ", totals);
}

} // namespace dpucheck
