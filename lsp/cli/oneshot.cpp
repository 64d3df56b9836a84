#include "cli/oneshot.h"

#include "adapters/project_files.h"
#include "adapters/write_file.h"
#include "check/check.h"
#include "cli/console.h"
#include "cli/dpugrind.h"
#include "cli/merge.h"
#include "cli/output.h"
#include "cli/progress_bar.h"
#include "cli/run_host.h"
#include "cli/watch.h"
#include "engine/text.h"

#include <algorithm>

namespace dpucheck {
namespace {

namespace fs = std::filesystem;

CheckOptions optionsOf(const Arguments& arguments, const Config& config) {
    CheckOptions options{.project = config.folder, .verify = arguments.verify, .jobs = arguments.jobs};
    options.profile = arguments.wantsProfile();
    options.history = arguments.history;
    options.maxInstructions = arguments.maxInstructions.value_or(0);
    options.programs.assign(arguments.programs.begin(), arguments.programs.end());
    for (const auto& [from, to] : arguments.pathMap)
        options.pathMap.emplace_back(from, fs::absolute(to).lexically_normal());
    if (arguments.baseline)
        options.baseline = Baseline::read(*arguments.baseline);
    return options;
}

Report reportOfMistakes(const ConfigResult& loaded) {
    const ProjectFiles project(loaded.config->folder);
    Report report;
    for (const Mistake& mistake : loaded.mistakes)
        report.problems.push_back(
            {.file = project.display(project.root() / mistake.file),
             .message = mistake.line != 0 ? concat("line ", mistake.line, ": ", mistake.message) : mistake.message});
    return report;
}

/// Input that cannot be used gives a report too, so that none from an earlier run is left in its place.
Report check(const Arguments& arguments, const std::shared_ptr<const Config>& config) try {
    if (arguments.command == Arguments::Command::Merge)
        return mergeReports(arguments.reports, arguments.wantsProfile());
    const CheckOptions options = optionsOf(arguments, *config);
    if (arguments.watch)
        return watchTrace(arguments, config, options);
    Checker checker(config, options);
    if (arguments.runsProgram())
        return runHost(arguments, checker);
    ProgressBar bar;
    return checker.check(findTraces(arguments.traces, *config, config->folder), {}, bar.listener());
} catch (const Error& error) {
    return {.problems = {{.message = error.what()}}};
}

ExitStatus statusOf(const Report& report, const Arguments& arguments, const Config& config) {
    if (!report.complete())
        return kUnchecked;
    const std::optional<Severity> limit = arguments.failOn ? severityNamed(*arguments.failOn) : config.failOn;
    const auto fails = [&](const Finding& finding) { return limit && finding.severity >= *limit; };
    return std::ranges::any_of(report.findings, fails) ? kFindings : kPassed;
}

ExitStatus writeBaseline(const Report& report, const std::string& file) {
    if (!report.complete())
        throw Error(
            concat(file, ": not written, since an incomplete check may lack findings; mend the errors above first"));
    writeFileAtomically(file, Baseline::textOf(report));
    const Problem note{Problem::Kind::Note, file, "written; with --baseline, only new findings are reported"};
    printProblems({&note, 1});
    return kPassed;
}

} // namespace

ExitStatus runOneshot(const Arguments& arguments) {
    if (arguments.output)
        requireWritable(*arguments.output);
    if (arguments.coverage)
        requireWritable(*arguments.coverage);
    const fs::path here = fs::current_path();
    const ConfigResult loaded = loadConfig(arguments.config ? fs::path(*arguments.config) : findConfig(here), here);
    if (!loaded.mistakes.empty()) {
        printMistakes(loaded.mistakes);
        writeReport(reportOfMistakes(loaded), arguments, *loaded.config);
        if (arguments.coverage)
            writeFileAtomically(*arguments.coverage, "");
        return kUnchecked;
    }
    const std::shared_ptr<const Config> config = withDpugrindOptions(loaded.config, arguments);
    Report report = check(arguments, config);
    if (config->onlyTasklet) { // A suppression may be there for the other tasklets.
        report.silencers.clear();
        report.absorb({});
        report.conclude();
    }
    if (!arguments.watch)
        writeReport(report, arguments, *config);
    printProblems(report.problems);
    if (arguments.coverage)
        writeCoverage(report, *arguments.coverage, *config);
    if (arguments.writeBaseline)
        return writeBaseline(report, *arguments.writeBaseline);
    return statusOf(report, arguments, *config);
}

} // namespace dpucheck
