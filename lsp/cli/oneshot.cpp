#include "cli/oneshot.h"

#include "adapters/project_files.h"
#include "adapters/report/json_report.h"
#include "adapters/report/text_report.h"
#include "adapters/write_file.h"
#include "check/check.h"
#include "cli/console.h"
#include "engine/text.h"

#include <algorithm>
#include <unistd.h>

namespace dpucheck {
namespace {

namespace fs = std::filesystem;

CheckOptions optionsOf(const Arguments& arguments, const Config& config) {
    CheckOptions options{.project = config.folder, .verify = arguments.verify, .jobs = arguments.jobs};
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

Report check(const Arguments& arguments, const std::shared_ptr<const Config>& config) {
    try {
        const std::vector<fs::path> traces = findTraces(arguments.traces, *config, config->folder);
        return Checker(config, optionsOf(arguments, *config)).check(traces);
    } catch (const Error& error) {
        return {.problems = {{.message = error.what()}}};
    }
}

void printReport(const Report& report, const Arguments& arguments, const Config& config) {
    switch (arguments.format) {
    case Arguments::Format::Json: printOutput(jsonReport(report)); break;
    case Arguments::Format::Text:
        if (report.traces != 0 || !report.findings.empty())
            printOutput(textReport(
                report, {.project = config.folder, .colour = wantsColour(STDOUT_FILENO), .problems = false}));
        break;
    }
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
    const fs::path here = fs::current_path();
    const ConfigResult loaded = loadConfig(arguments.config ? fs::path(*arguments.config) : findConfig(here), here);
    if (!loaded.mistakes.empty()) {
        printMistakes(loaded.mistakes);
        printReport(reportOfMistakes(loaded), arguments, *loaded.config);
        return kUnchecked;
    }
    const Report report = check(arguments, loaded.config);
    printReport(report, arguments, *loaded.config);
    printProblems(report.problems);
    if (arguments.writeBaseline)
        return writeBaseline(report, *arguments.writeBaseline);
    return statusOf(report, arguments, *loaded.config);
}

} // namespace dpucheck
