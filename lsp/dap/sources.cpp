#include "dap/sources.h"

namespace dpucheck::dap {

void Sources::setUnsaved(const Json& texts) {
    if (!texts.is_object() || !std::all_of(texts.begin(), texts.end(), std::mem_fn(&Json::is_string)))
        throw base::Error("`unsaved` must give a text for each path");
    unsaved_.clear();
    for (const auto& entry : texts.items())
        unsaved_[weakly_canonical(std::filesystem::path(entry.key()))] = entry.value();
}

std::shared_ptr<const std::string> Sources::presentTextOf(const std::string& file) const {
    const std::filesystem::path path = project_.root() / file;
    std::error_code ignored;
    const auto unsaved = unsaved_.find(weakly_canonical(path, ignored));
    std::optional<std::string> text = unsaved != unsaved_.end() ? unsaved->second : adapters::readSourceText(path);
    return text ? std::make_shared<const std::string>(std::move(*text)) : nullptr;
}

Json Sources::jsonOf(const std::string& file, const std::shared_ptr<const std::string>& text) {
    const std::filesystem::path path = (project_.root() / file).lexically_normal();
    if (const std::shared_ptr<const std::string> now = text ? presentTextOf(file) : nullptr;
        !text || (now && *now == *text))
        return {{"name", path.filename()}, {"path", path}};
    auto copy = std::ranges::find_if(copies_, [&](const Copy& one) { return one.file == file && *one.text == *text; });
    if (copy == copies_.end())
        copy = copies_.insert(copy, {file, text});
    return {{"name", path.filename()},
            {"path", "as it ran/" + path.filename().string()},
            {"origin", "as it was when it ran"},
            {"sourceReference", firstReference_ + (copy - copies_.begin())}};
}

const Sources::Copy& Sources::copyWith(std::size_t reference) const {
    if (reference != 0 && reference < firstReference_)
        throw base::Error("this copy is of an earlier run");
    if (reference == 0 || reference - firstReference_ >= copies_.size())
        throw base::Error("the source was not found; `path-map` in the config says where to look for it");
    return copies_[reference - firstReference_];
}

Sources::Copy Sources::originOf(const Json& source) const {
    if (const std::size_t reference = source.value("sourceReference", 0U); reference != 0)
        return copyWith(reference);
    const std::filesystem::path path = weakly_canonical(std::filesystem::path(source.at("path").get<std::string>()));
    for (const check::Executable* executable : timeline_.executables())
        for (const engine::Slot& slot : executable->program->code)
            for (const engine::Scope& scope : slot.scopes) {
                if (scope.runtime || scope.at.line == 0)
                    continue;
                const std::string& file = executable->sources.displayPath(scope.at.file);
                if (file.ends_with(path.filename().string()) && weakly_canonical(project_.root() / file) == path)
                    return {file, executable->sources.profileOf(scope.at.file).text};
            }
    std::set<std::string> tried;
    for (const debug::WholeRun::Call& call : run_.calls())
        for (const engine::HostLine& line : call.stack->frames)
            if (line.file.ends_with(path.filename().string()) && tried.insert(line.file).second)
                if (const rules::Location at = run_.locate(line); weakly_canonical(project_.root() / at.file) == path)
                    return {at.file, at.text};
    throw base::Error("the DPU program has no code from this file");
}

SourceLines Sources::linesOf(const Json& source) const {
    Copy origin = originOf(source);
    const std::shared_ptr<const std::string> now = presentTextOf(origin.file);
    if (source.value("sourceReference", 0U) != 0 || !origin.text || !now || *now == *origin.text)
        return SourceLines(std::move(origin.file));
    return {std::move(origin.file), adapters::SourceFile(origin.text), adapters::SourceFile(now)};
}

rules::Location locationOf(const check::Executable& executable, const engine::Scope* scope) {
    if (!scope || scope->runtime || scope->at.line == 0)
        return {};
    return {.file = executable.sources.displayPath(scope->at.file),
            .line = scope->at.line,
            .column = scope->at.column,
            .text = executable.sources.profileOf(scope->at.file).text};
}

} // namespace dpucheck::dap
