#include "check/cut_short.h"

#include <algorithm>
#include <filesystem>
#include <map>

namespace dpucheck::check {
namespace {

constexpr std::string_view kSpins =
    "this DPU's deadlock keeps the run from ending, so the other DPUs are checked as far as they got";

} // namespace

bool showsDeadlock(const rules::Report& report) {
    return std::ranges::any_of(report.findings, [](const rules::Finding& finding) {
        return finding.rule == "deadlock" && finding.severity == rules::Severity::Error;
    });
}

rules::Problem spinningNote(std::string trace) {
    return {rules::Problem::Kind::Note, std::move(trace), std::string(kSpins)};
}

void excuseTracesCutByDeadlock(std::vector<rules::Problem>& problems) {
    const auto folderOf = [](const rules::Problem& problem) {
        return std::filesystem::path(problem.file).parent_path();
    };
    const auto isMark = [](const rules::Problem& problem) { return problem.message == kSpins; };
    std::ranges::sort(problems);
    std::map<std::filesystem::path, rules::Problem> marks;
    for (const rules::Problem& problem : problems)
        if (isMark(problem))
            marks.emplace(folderOf(problem), problem);
    std::erase_if(problems, isMark);
    for (const auto& [folder, mark] : marks) {
        const auto isCut = [&, &here = folder](const rules::Problem& problem) {
            return problem.kind == rules::Problem::Kind::Unfinished && folderOf(problem) == here;
        };
        if (std::erase_if(problems, isCut) != 0)
            problems.push_back(mark);
    }
}

} // namespace dpucheck::check
