#include "server/features/config_drafts.h"

#include "server/config_assist/config_assist.h"
#include "server/text/paths.h"

#include <nlohmann/json.hpp>

namespace dpucheck::server {

namespace fs = std::filesystem;

void ConfigDrafts::reload(const std::vector<fs::path>& folders) {
    configOf_.clear();
    sound_.clear();
    mistakes_.clear();
    const std::vector<fs::path> open = sources_.openFiles();
    if (std::ranges::all_of(open, isProgramSource))
        return;
    for (const fs::path& folder : folders)
        if (const std::optional<fs::path> root = rules::findConfig(folder))
            load(*root);
    for (const fs::path& file : open)
        if (rules::isConfigName(file))
            load(file);
}

void ConfigDrafts::load(const fs::path& root) {
    if (configOf_.contains(resolved(root)))
        return;
    std::set<fs::path> files;
    const rules::ConfigResult draft = rules::loadConfig(root, root.parent_path(), [&](const fs::path& file) {
        files.insert(resolved(file));
        return sources_.configText(file);
    });
    if (std::ranges::none_of(files, [&](const fs::path& file) { return sources_.opened(file) != nullptr; }))
        return;
    const bool isSound = draft.mistakes.empty();
    if (isSound)
        sound_[root.parent_path()] = draft.config;
    for (const rules::Mistake& mistake : isSound ? draft.config->warnings : draft.mistakes) {
        const fs::path file = resolved(root.parent_path() / mistake.file);
        if (!configOf_.contains(file)) // Several projects may include one file.
            mistakes_.push_back(
                diagnosticOf(mistake, isSound ? rules::Severity::Warning : rules::Severity::Error, file, sources_));
    }
    for (const fs::path& file : files)
        configOf_.try_emplace(file, draft.config);
}

const rules::Config* ConfigDrafts::draftOf(const fs::path& project) const {
    const auto found = sound_.find(project);
    return found == sound_.end() ? nullptr : found->second.get();
}

void ConfigDrafts::replaceMistakes(std::vector<Diagnostic>& diagnostics) const {
    for (const auto& entry : configOf_)
        std::erase_if(diagnostics, [uri = sources_.uri(entry.first)](const Diagnostic& diagnostic) {
            return diagnostic.code == kMistakeCode && diagnostic.spot.uri == uri;
        });
    diagnostics.insert(diagnostics.end(), mistakes_.begin(), mistakes_.end());
}

Json ConfigDrafts::complete(const fs::path& file, Position position, const Abilities& abilities) const {
    const Document* document = sources_.opened(file);
    if (!document || !configOf_.contains(file))
        return nullptr;
    const std::size_t offset = document->offsetOf(position, sources_.encoding());
    Json items = Json::array();
    for (const ConfigCompletion& completion : completeConfig(document->text(), offset, *configOf_.at(file))) {
        const Range range = document->rangeOf(completion.begin, completion.end, sources_.encoding());
        Json item = {{"label", completion.label},
                     {"kind", static_cast<int>(completion.kind)},
                     {"textEdit", {{"range", rangeToJson(range)}, {"newText", completion.insertText}}}};
        if (!completion.detail.empty())
            item["detail"] = completion.detail;
        if (!completion.documentation.empty())
            item["documentation"] = markupToJson(completion.documentation, abilities.markdownCompletion);
        items.push_back(std::move(item));
    }
    return items;
}

Json ConfigDrafts::hover(const fs::path& file, Position position, const Abilities& abilities) const {
    const Document* document = sources_.opened(file);
    if (!document || !configOf_.contains(file))
        return nullptr;
    const std::optional<ConfigHover> found =
        hoverConfig(document->text(), document->offsetOf(position, sources_.encoding()), *configOf_.at(file));
    if (!found)
        return nullptr;
    return {{"contents", markupToJson(found->markdown, abilities.markdownHover)},
            {"range", rangeToJson(document->rangeOf(found->begin, found->end, sources_.encoding()))}};
}

} // namespace dpucheck::server
