#include "debug/time/open_run.h"

#include "base/text.h"
#include "check/kept_run.h"
#include "check/problems.h"
#include "check/trace_names.h"

namespace dpucheck::debug {

OpenedRun openRun(const check::TraceList& list, std::shared_ptr<const rules::Config> config,
                  const check::CheckOptions& options, const std::stop_token& stop) {
    std::vector<std::filesystem::path> traces;
    std::ranges::remove_copy_if(list.files, std::back_inserter(traces), check::isRecordName);
    if (traces.empty())
        throw base::Error(
            (list.problems.empty() ? problem::noTraceFound(options.project->root()) : list.problems.front()).line());
    OpenedRun run{
        std::ranges::min(traces, {},
                         [](const std::filesystem::path& trace) { return std::distance(trace.begin(), trace.end()); }),
        traces.size() - 1};
    try {
        if (std::error_code ignored; !is_regular_file(run.trace, ignored))
            throw base::Error("only a regular file can be played backward");
        run.timeline = std::make_unique<Timeline>(std::move(config), options, run.trace, stop);
    } catch (const base::Error& error) {
        throw base::Error(base::concat(check::traceDisplayName(*options.project, run.trace), ": ", error.what()));
    }
    const rules::Report& report = run.timeline->report();
    if (report.instructions != 0)
        return run;
    const auto cause = std::ranges::find_if(
        report.problems, [](const rules::Problem& one) { return one.kind != rules::Problem::Kind::Note; });
    throw base::Error((cause != report.problems.end()
                           ? *cause
                           : problem::nothingRan(check::traceDisplayName(*options.project, run.trace)))
                          .line());
}

} // namespace dpucheck::debug
