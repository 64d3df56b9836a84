#include "check/cut_short.h"

#include <algorithm>
#include <filesystem>
#include <map>

namespace dpucheck {
namespace {

constexpr std::string_view kSpins =
    "this DPU's deadlock keeps the run from ending, so the other DPUs are checked as far as they got";

} // namespace

bool showsDeadlock(const Report& report) {
    return std::ranges::any_of(report.findings, [](const Finding& finding) {
        return finding.rule == "deadlock" && finding.severity == Severity::Error;
    });
}

Problem spinningNote(std::string trace) {
    return {Problem::Kind::Note, std::move(trace), std::string(kSpins)};
}

void excuseTracesCutByDeadlock(std::vector<Problem>& problems) {
    const auto folderOf = [](const Problem& problem) { return std::filesystem::path(problem.file).parent_path(); };
    const auto isMark = [](const Problem& problem) { return problem.message == kSpins; };
    std::ranges::sort(problems);
    std::map<std::filesystem::path, Problem> marks;
    for (const Problem& problem : problems)
        if (isMark(problem))
            marks.emplace(folderOf(problem), problem);
    std::erase_if(problems, isMark);
    for (const auto& [folder, mark] : marks) {
        const auto isCut = [&, &here = folder](const Problem& problem) {
            return problem.kind == Problem::Kind::Unfinished && folderOf(problem) == here;
        };
        if (std::erase_if(problems, isCut) != 0)
            problems.push_back(mark);
    }
}

} // namespace dpucheck
