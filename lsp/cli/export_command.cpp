#include "cli/export_command.h"

#include "adapters/script/record_stream.h"
#include "base/write_file.h"
#include "check/kept_run.h"
#include "cli/console.h"

namespace dpucheck::cli {

ExitStatus runExport(const Arguments& arguments) {
    namespace fs = std::filesystem;
    const fs::path trace = fs::absolute(arguments.exported).lexically_normal();
    std::error_code ignored;
    if (is_directory(trace, ignored))
        throw base::Error(base::concat(arguments.exported, ": name one DPU's file in it, such as trace-0000-00.zst"));
    if (!arguments.output && isatty(STDOUT_FILENO) != 0)
        throw base::Error("a trace is no text; give --output a file for it");
    if (arguments.output && equivalent(trace, *arguments.output, ignored))
        throw base::Error(base::concat(*arguments.output, ": the trace would overwrite what it is made from"));
    std::optional<adapters::RecordStream> records;
    base::writeFileAtomically(arguments.output.value_or("/dev/stdout"), [&] {
        try {
            if (!records)
                records.emplace(trace, [](const adapters::HostNote& /*note*/) {});
            return base::textOfBytes(records->next());
        } catch (const base::Error& error) {
            throw base::Error(base::concat(arguments.exported, ": ", error.what()));
        }
    });
    const std::shared_ptr<const check::KeptRun> run = check::KeptRun::in(check::runFolderOf(trace));
    if (!run || !run->speaksFor(trace))
        return kPassed;
    const rules::Report report{.problems = run->problems(adapters::ProjectFiles(fs::current_path()))};
    printProblems(report.problems);
    return report.complete() ? kPassed : kUnchecked;
}

} // namespace dpucheck::cli
