#include "check/cut_short.h"

#include <algorithm>
#include <filesystem>
#include <map>

namespace dpucheck::check {

bool showsDeadlock(const rules::Report& report) {
    return std::ranges::any_of(report.findings, [](const rules::Finding& finding) {
        return finding.completesRun && finding.severity == rules::Severity::Error;
    });
}

bool showsError(const rules::Report& report) {
    return std::ranges::count(report.findings, rules::Severity::Error, &rules::Finding::severity) != 0;
}

void excuseTracesCutByFinding(std::vector<rules::Problem>& problems) {
    const auto folderOf = [](const rules::Problem& problem) {
        return std::filesystem::path(problem.file).parent_path();
    };
    const auto isMark = [](const rules::Problem& problem) {
        return problem.cause == rules::Problem::Cause::Deadlock || problem.cause == rules::Problem::Cause::LostTrack;
    };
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
