#include "cli/why_command.h"

#include "base/text.h"
#include "base/write_file.h"
#include "cli/check_options.h"
#include "cli/console.h"
#include "debug/why/whole_why.h"

#include <nlohmann/json.hpp>

namespace dpucheck::cli {

ExitStatus runWhy(const Arguments& arguments, const std::shared_ptr<const rules::Config>& config) {
    const check::CheckOptions options = replayOptionsOf(arguments, *config);
    const debug::WholeRun run(check::findTraces(arguments.traces, *config, *options.project), config, options);
    const std::string& place = arguments.why.value();
    const std::optional<debug::HostPlace> inHost = debug::HostPlace::parse(place);
    debug::WholeWhy whole(run, {});
    const std::optional<debug::Fetch> fetch = inHost ? std::optional(whole.fetchAt(*inHost)) : std::nullopt;
    const debug::WholeRun::Dpu& dpu = fetch ? *fetch->dpu : run.first();
    const std::unique_ptr<debug::Timeline> timeline = run.open(dpu);
    whole.use(dpu, *timeline);
    const std::string trace = check::traceDisplayName(*options.project, dpu.trace);
    const rules::Report& report = timeline->report();
    std::vector<rules::Problem> problems = report.problems;
    if (run.othersNamed() != 0 && !fetch)
        problems.push_back({rules::Problem::Kind::Note, trace,
                            base::concat("this is the first of ", run.othersNamed() + 1,
                                         " traces; name another one to ask about its DPU")});
    if (!report.findings.empty())
        problems.push_back({rules::Problem::Kind::Note, trace,
                            base::concat("the run has ", base::counted(std::ssize(report.findings), "finding"),
                                         "; leave out --why for the report")});
    printProblems(problems);

    const debug::Why why =
        fetch ? whole.explainFetched(place, *fetch) : whole.followed(debug::explainLast(*timeline, place));
    nlohmann::ordered_json json = debug::jsonOf(why);
    json["trace"] = trace;
    json["complete"] = report.complete();
    const std::string text =
        arguments.format == Arguments::Format::Json
            ? json.dump(2, ' ', true, nlohmann::json::error_handler_t::replace) + '\n'
            : debug::textOf(why) +
                  (report.complete() || fetch ? "" : "\nthe run is incomplete, so this may not be the last value\n");
    if (arguments.output)
        base::writeFileAtomically(*arguments.output, text);
    else
        printOutput(text);
    return statusOf(report, arguments, *config);
}

} // namespace dpucheck::cli
