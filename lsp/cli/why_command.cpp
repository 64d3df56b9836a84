#include "cli/why_command.h"

#include "base/text.h"
#include "base/write_file.h"
#include "cli/check_options.h"
#include "cli/console.h"
#include "debug/time/open_run.h"
#include "debug/why/why.h"

#include <nlohmann/json.hpp>

namespace dpucheck::cli {

ExitStatus runWhy(const Arguments& arguments, const std::shared_ptr<const rules::Config>& config) {
    const check::CheckOptions options = replayOptionsOf(arguments, *config);
    const debug::OpenedRun run =
        debug::openRun(check::findTraces(arguments.traces, *config, *options.project), config, options);
    const std::string trace = check::traceDisplayName(*options.project, run.trace);
    const rules::Report& report = run.timeline->report();
    std::vector<rules::Problem> problems = report.problems;
    if (run.others != 0)
        problems.push_back(
            {rules::Problem::Kind::Note, trace,
             base::concat("this is the first of ", run.others + 1, " traces; name another one to ask about its DPU")});
    if (!report.findings.empty())
        problems.push_back({rules::Problem::Kind::Note, trace,
                            base::concat("the run has ", base::counted(std::ssize(report.findings), "finding"),
                                         "; leave out --why for the report")});
    printProblems(problems);

    const debug::Why why = debug::explainLast(*run.timeline, arguments.why.value());
    nlohmann::ordered_json json = debug::jsonOf(why);
    json["trace"] = trace;
    json["complete"] = report.complete();
    const std::string text =
        arguments.format == Arguments::Format::Json
            ? json.dump(2, ' ', true, nlohmann::json::error_handler_t::replace) + '\n'
            : debug::textOf(why) +
                  (report.complete() ? "" : "\nthe run is incomplete, so this may not be the last value\n");
    if (arguments.output)
        base::writeFileAtomically(*arguments.output, text);
    else
        printOutput(text);
    return statusOf(report, arguments, *config);
}

} // namespace dpucheck::cli
