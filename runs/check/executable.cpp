#include "check/executable.h"

#include "check/profiling.h"

namespace dpucheck::check {
namespace {

/// That of `main`, else of the first code that has one.
std::optional<std::uint32_t> leadingFileOf(const engine::Program& program) {
    if (const engine::Function* main = program.findFunction("main"); main && main->declared.line != 0)
        return main->declared.file;
    for (const engine::Slot& slot : program.code)
        if (const engine::Scope* scope = slot.userScope(); scope && scope->at.line != 0)
            return scope->at.file;
    return std::nullopt;
}

} // namespace

Executable::Executable(const adapters::SourceTree& tree, NearestConfigs& configs,
                       std::unique_ptr<const engine::Program> code, std::filesystem::path file,
                       std::shared_ptr<const adapters::KeptSources> kept)
    : project(tree.project()), path(std::move(file)), program(std::move(code)),
      sources(tree, *program, path, std::move(kept)), evidence(sources.evidence()), config(configs.ofProject()) {
    if (!configs.searches())
        return;
    const std::optional<std::uint32_t> leading = leadingFileOf(*program);
    config = configs.of(project.root() / (leading ? sources.nameIfFound(*leading) : std::nullopt).value_or(path));
}

std::string Executable::nameInConfig(const std::string& name) const {
    if (name.empty() || config->folder == project.root())
        return name;
    return adapters::ProjectFiles(config->folder).display(project.root() / name);
}

const Profiler& Executable::profiler() const {
    const std::lock_guard lock(mutex_);
    if (!profiler_)
        profiler_ = std::make_shared<const Profiler>(*this);
    return *profiler_;
}

} // namespace dpucheck::check
