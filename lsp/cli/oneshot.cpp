#include "cli/oneshot.h"

#include "adapters/project_files.h"
#include "adapters/report/phrases.h"
#include "base/error.h"
#include "base/text.h"
#include "base/write_file.h"
#include "check/check.h"
#include "check/config_warnings.h"
#include "check/problems.h"
#include "cli/check_options.h"
#include "cli/compare.h"
#include "cli/console.h"
#include "cli/dpugrind.h"
#include "cli/merge.h"
#include "cli/output.h"
#include "cli/progress_bar.h"
#include "cli/run_host.h"
#include "cli/watch.h"
#include "cli/why_command.h"
#include "live/keeping/kept_folder.h"

#include <algorithm>
#include <unistd.h>

namespace dpucheck::cli {
namespace {

namespace fs = std::filesystem;

check::CheckOptions optionsOf(const Arguments& arguments, const rules::Config& config) {
    check::CheckOptions options = replayOptionsOf(arguments, config);
    options.profile = arguments.wantsProfile() || arguments.keepsReport();
    options.advises = arguments.advise || arguments.keepsReport();
    options.timeline = arguments.timeline || arguments.format == Arguments::Format::Html;
    options.history = arguments.history;
    options.maxInstructions = arguments.maxInstructions.value_or(0);
    if (arguments.baseline)
        options.baseline = adapters::Baseline::read(*arguments.baseline);
    return options;
}

rules::Report reportOfMistakes(const rules::ConfigResult& loaded) {
    const adapters::ProjectFiles project(loaded.config->folder);
    rules::Report report;
    for (const rules::Mistake& mistake : loaded.mistakes)
        report.problems.push_back(
            problem::configMistake(project.display(project.root() / mistake.file), mistake.line, mistake.message));
    return report;
}

/// Input that cannot be used gives a report too, so that none from an earlier run is left in its place.
rules::Report check(const Arguments& arguments, const std::shared_ptr<const rules::Config>& config) try {
    if (arguments.command == Arguments::Command::Merge)
        return mergeReports(arguments.reports, config->folder,
                            arguments.stats || arguments.coverage || arguments.compare);
    const check::CheckOptions options = optionsOf(arguments, *config);
    if (arguments.watch)
        return watchTrace(arguments, config, options);
    check::Checker checker(config, options);
    if (arguments.runsProgram())
        return runHost(arguments, checker);
    ProgressBar bar;
    return checker.check(check::findTraces(arguments.traces, *config, checker.project()), {}, bar.listener());
} catch (const std::exception& error) {
    return {.problems = {{.message = base::messageOf(error)}}};
}

/// A run that never writes its record must not leave the one before to pass for it.
class FalseStartGuard {
public:
    explicit FalseStartGuard(std::optional<fs::path> folder) : folder_(std::move(folder)), before_(stamp()) {}
    FalseStartGuard(const FalseStartGuard&) = delete;
    FalseStartGuard& operator=(const FalseStartGuard&) = delete;
    ~FalseStartGuard() {
        if (folder_ && before_ && stamp() == before_)
            live::markAsOutdated(*folder_);
    }

private:
    std::optional<base::FileStamp> stamp() const {
        return folder_ ? base::stampOf(*folder_ / adapters::kRunRecordName) : std::nullopt;
    }

    std::optional<fs::path> folder_;
    std::optional<base::FileStamp> before_;
};

ExitStatus writeBaseline(const rules::Report& report, const std::string& file) {
    if (!report.complete())
        throw base::Error(base::concat(
            file, ": not written, since an incomplete check may lack findings; mend the errors above first"));
    base::writeFileAtomically(file, adapters::Baseline::textOf(report));
    const rules::Problem note{rules::Problem::Kind::Note, file,
                              "written; with --baseline, only new findings are reported"};
    printProblems({&note, 1});
    return kPassed;
}

} // namespace

ExitStatus runOneshot(const Arguments& arguments) {
    const FalseStartGuard guard(arguments.keepTraces);
    if (arguments.output)
        base::requireWritable(*arguments.output);
    if (arguments.coverage)
        base::requireWritable(*arguments.coverage);
    if (arguments.timeline)
        base::requireWritable(*arguments.timeline);
    const rules::RunTime earlier = arguments.compare ? readEarlierTime(*arguments.compare) : rules::RunTime();
    const fs::path here = fs::current_path();
    const rules::ConfigResult loaded =
        rules::loadConfig(arguments.config ? fs::path(*arguments.config) : rules::findConfig(here), here);
    if (!loaded.mistakes.empty()) {
        printMistakes(loaded.mistakes);
        writeReport(reportOfMistakes(loaded), arguments, *loaded.config);
        if (arguments.coverage)
            base::writeFileAtomically(*arguments.coverage, "");
        return kUnchecked;
    }
    const std::shared_ptr<const rules::Config> config = withDpugrindOptions(loaded.config, arguments);
    if (arguments.why)
        return runWhy(arguments, config);
    rules::Report report = check(arguments, config);
    if (config->onlyTasklet) { // A suppression may be there for the other tasklets.
        report.silencers.clear();
        report.absorb({});
        report.conclude();
    }
    for (rules::Problem& warning : check::problemsOfWarnings(*config))
        if (std::ranges::count(report.problems, warning) == 0)
            report.problems.push_back(std::move(warning));
    if (!arguments.watch)
        writeReport(report, arguments, *config);
    printProblems(report.problems);
    if (const rules::Problem leads{rules::Problem::Kind::Note, "", adapters::leadsPhrase(report)};
        !leads.message.empty())
        printProblems({&leads, 1});
    if (arguments.coverage)
        writeCoverage(report, *arguments.coverage, *config);
    if (arguments.timeline)
        writeTimeline(report, *arguments.timeline);
    if (arguments.advise && arguments.command != Arguments::Command::Merge && report.traces != 0 && !report.isTimed) {
        const rules::Problem note{rules::Problem::Kind::Note, "",
                                  "there is no advice, which takes the built-in simulator and no --seed"};
        printProblems({&note, 1});
    }
    if (arguments.writeBaseline)
        return writeBaseline(report, *arguments.writeBaseline);
    const ExitStatus status = statusOf(report, arguments, *config);
    if (!arguments.compare || status == kUnchecked)
        return status;
    const bool isOnOutput = arguments.format == Arguments::Format::Text && !arguments.output;
    const Comparison comparison =
        compareTimes(earlier, report.profile.time, arguments, tableStyleOf(isOnOutput ? STDOUT_FILENO : STDERR_FILENO));
    isOnOutput ? printOutput(comparison.text) : toStandardError(comparison.text);
    return comparison.isTooSlow ? kFindings : status;
}

} // namespace dpucheck::cli
