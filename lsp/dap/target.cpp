#include "dap/target.h"

#include "adapters/report/phrases.h"
#include "base/file_state.h"
#include "base/folder_walk.h"
#include "base/text.h"
#include "check/problems.h"

namespace dpucheck::dap {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> pathIn(const Json& arguments, const char* key, const fs::path& folder) {
    const Json& value = framing::member(arguments, {key});
    if (value.is_null())
        return std::nullopt;
    if (!value.is_string() || value.empty() || value == "")
        throw base::Error(base::concat('`', key, "` must be a path"));
    return (folder / value.get<std::string>()).lexically_normal();
}

/// Of a trace without a config above it.
fs::path projectAround(const fs::path& trace, const fs::path& here) {
    std::error_code ignored;
    const fs::path folder = is_directory(trace, ignored) ? trace : check::runFolderOf(trace);
    if (const std::shared_ptr<const check::KeptRun> run = check::KeptRun::in(folder);
        run && is_directory(run->placeOf("."), ignored))
        return canonical(run->placeOf("."));
    if (here != here.root_path() && base::isInside(trace, here))
        return here;
    // Traces mostly lie in a folder of their own, beside the sources.
    const bool hasSources =
        std::any_of(fs::directory_iterator(folder, ignored), {},
                    [](const fs::directory_entry& entry) { return entry.path().extension() == ".c"; });
    return hasSources || folder.parent_path() == folder.root_path() ? folder : folder.parent_path();
}

} // namespace

Target::Target(const Json& arguments, const std::stop_token& stop) {
    const fs::path here = weakly_canonical(pathIn(arguments, "cwd", fs::current_path()).value_or(fs::current_path()));
    const std::optional<fs::path> trace = pathIn(arguments, "trace", here);
    if (!trace)
        throw base::Error("`launch` needs `trace`: a trace, or the folder of a kept run");
    const fs::path folder = projectAround(weakly_canonical(*trace), here);
    const std::optional<fs::path> nearest = rules::findConfig(*trace);
    const rules::ConfigResult loaded = rules::loadConfig(nearest ? nearest : rules::findConfig(folder), folder);
    for (const rules::Mistake& mistake : loaded.mistakes)
        throw base::Error(problem::configMistake(mistake.file, mistake.line, mistake.message).line());
    project_ = std::make_shared<adapters::ProjectFiles>(loaded.config->folder, here != here.root_path() ? here : "");
    check::CheckOptions options{.project = project_, .usesNearestConfig = true};
    if (const std::optional<fs::path> program = pathIn(arguments, "program", here))
        options.programs.push_back(*program);
    run_ = debug::openRun(check::findTraces(std::array{trace->string()}, *loaded.config, *project_), loaded.config,
                          options, stop);
    debugger_.emplace(*run_.timeline);
}

std::string Target::introduction() const {
    const rules::Report& report = timeline().report();
    std::string text =
        base::concat(check::traceDisplayName(*project_, run_.trace),
                     run_.others != 0 ? base::concat(" (the first of ", run_.others + 1, " traces)") : "", ": ",
                     adapters::summaryPhrase(report), '\n');
    for (const rules::Problem& problem : report.problems)
        text += problem.lineInEditor() + '\n';
    return text;
}

bool Target::isEdited(const std::string& file, const std::string& text) const {
    constexpr std::uintmax_t kLargestSource = std::uintmax_t{1} << 30;
    std::optional<std::string> now = base::readFile(project_->root() / file, kLargestSource);
    return !now || *adapters::SourceFile(std::move(*now)).text() != text;
}

Json Target::sourceOf(const std::string& file, const std::shared_ptr<const std::string>& text) {
    const fs::path path = (project_->root() / file).lexically_normal();
    if (!text || !isEdited(file, *text))
        return {{"name", path.filename()}, {"path", path}};
    auto copy = std::ranges::find(copies_, text, &Copy::text);
    if (copy == copies_.end())
        copy = copies_.insert(copy, {file, text});
    return {{"name", path.filename()},
            {"path", "as it ran/" + path.filename().string()},
            {"origin", "as it was when it ran"},
            {"sourceReference", copy - copies_.begin() + 1}};
}

const std::string& Target::contentOf(std::size_t reference) const {
    if (reference == 0 || reference > copies_.size())
        throw base::Error("the source was not found; `path-map` in the config says where to look for it");
    return *copies_[reference - 1].text;
}

std::string Target::fileOf(const Json& source) const {
    if (const std::size_t reference = source.value("sourceReference", 0U);
        reference != 0 && reference <= copies_.size())
        return copies_[reference - 1].file;
    const fs::path path = weakly_canonical(fs::path(source.at("path").get<std::string>()));
    for (const check::Executable* executable : timeline().executables())
        for (const engine::Slot& slot : executable->program->code)
            for (const engine::Scope& scope : slot.scopes) {
                if (scope.runtime || scope.at.line == 0)
                    continue;
                const std::string& file = executable->sources.displayPath(scope.at.file);
                if (!file.ends_with(path.filename().string()) || weakly_canonical(project_->root() / file) != path)
                    continue;
                if (const std::shared_ptr<const std::string> text = executable->sources.profileOf(scope.at.file).text;
                    text && isEdited(file, *text))
                    throw base::Error("this file was edited since the run; set the breakpoint in the copy that the "
                                      "debugger shows, or run again");
                return file;
            }
    throw base::Error("the DPU program has no code from this file");
}

} // namespace dpucheck::dap
