#include "dap/target.h"

#include "adapters/report/phrases.h"
#include "adapters/run_files.h"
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

Target::Target(const Json& arguments, const Target* earlier, const std::stop_token& stop) {
    const fs::path& here = here_ =
        weakly_canonical(pathIn(arguments, "cwd", fs::current_path()).value_or(fs::current_path()));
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
    run_ = std::make_shared<debug::WholeRun>(check::findTraces(std::array{trace->string()}, *loaded.config, *project_),
                                             loaded.config, options);
    const Json& dpu = framing::member(arguments, {"dpu"});
    open(dpu.is_null() ? run_->first() : run_->dpuNamed(dpu.get<std::string>()), earlier, stop);
    if (arguments.contains("unsaved"))
        sources().setUnsaved(arguments["unsaved"]);
}

Target::Target(const Target& sibling, std::string_view dpu, const std::stop_token& stop)
    : here_(sibling.here_), project_(sibling.project_), run_(sibling.run_) {
    open(run_->dpuNamed(dpu), &sibling, stop);
    sources().keepCopiesOf(*sibling.sources_);
}

void Target::open(const debug::WholeRun::Dpu& dpu, const Target* earlier, const std::stop_token& stop) {
    dpu_ = &dpu;
    timeline_ = run_->open(dpu, stop);
    for (const fs::path& file : {dpu.trace, check::runFolderOf(dpu.trace) / adapters::kRunRecordName})
        stamps_[file] = base::stampOf(file);
    debugger_.emplace(*run_, *timeline_);
    sources_.emplace(*project_, *run_, *timeline_, earlier ? &*earlier->sources_ : nullptr);
}

Json Target::listDpus() const {
    Json list = Json::array();
    for (const auto& [findings, seconds] : run_->summaries()) {
        const debug::WholeRun::Dpu& dpu = run_->dpus()[list.size()];
        list.push_back({{"dpu", dpu.name},
                        {"number", list.size()},
                        {"isOpen", &dpu == dpu_},
                        {"findings", findings ? Json(*findings) : Json()},
                        {"seconds", seconds ? Json(*seconds) : Json()},
                        {"time", seconds ? Json(rules::durationInWords(*seconds)) : Json()}});
    }
    return {{"dpus", list}};
}

std::string Target::introduction() const {
    const rules::Report& report = timeline().report();
    const std::size_t dpus = run_->dpus().size();
    std::string text = base::concat(check::traceDisplayName(*project_, dpu_->trace),
                                    dpus > 1 ? base::concat(" (DPU ", dpu_->name, ", one of ", dpus, ')') : "", ": ",
                                    adapters::summaryPhrase(report), '\n');
    for (const rules::Problem& problem : report.problems)
        text += problem.lineInEditor() + '\n';
    return text;
}

bool Target::isReplaced() const {
    return std::ranges::any_of(stamps_, [](const auto& entry) { return base::stampOf(entry.first) != entry.second; });
}

// VS Code takes `host/app.c:12` for `/app.c:12`. It follows a path that starts with `./` or is absolute.
std::string Target::withLinks(const std::string& text) const {
    const auto isOfPath = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter >= 0x80 ||
               std::string_view("_.-+/").find(letter) != std::string_view::npos;
    };
    std::string linked;
    for (auto at = text.begin(); at != text.end();) {
        const auto end = std::find_if_not(at, text.end(), isOfPath);
        const std::string word(at, at == end ? end + 1 : end);
        at += std::ssize(word);
        const bool isPath = word.find('/') != std::string::npos && !word.starts_with('/') && text.end() - at > 1 &&
                            *at == ':' && at[1] >= '1' && at[1] <= '9';
        const fs::path path = isPath ? (project_->root() / word).lexically_normal() : fs::path();
        if (std::error_code ignored; !isPath || !is_regular_file(path, ignored))
            linked += word;
        else if (base::isInside(path, here_) && here_ != here_.root_path())
            linked += "./" + path.lexically_relative(here_).string();
        else
            linked += path.string();
    }
    return linked;
}

} // namespace dpucheck::dap
