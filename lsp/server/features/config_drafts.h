#pragma once

#include "server/features/diagnostics.h"
#include "server/protocol/wire.h"

namespace dpucheck::server {

/// The configs that have a file open in the editor, as they are typed. Only saved configs judge traces,
/// but a rule that a draft turns off is hidden at once.
class ConfigDrafts {
public:
    explicit ConfigDrafts(Sources& sources) : sources_(sources) {}

    /// Reads the configs of the workspace's `folders` again, and any other that is open.
    void reload(const std::vector<std::filesystem::path>& folders);
    /// Null unless the project's config is open and has no mistake.
    const rules::Config* draftOf(const std::filesystem::path& project) const;
    /// Puts the mistakes of the drafts in the place of those of their saved files.
    void replaceMistakes(std::vector<Diagnostic>& diagnostics) const;

    /// Both are null for a file that is no open config.
    Json complete(const std::filesystem::path& file, Position position, const Abilities& abilities) const;
    Json hover(const std::filesystem::path& file, Position position, const Abilities& abilities) const;

private:
    void load(const std::filesystem::path& root);

    Sources& sources_;
    std::map<std::filesystem::path, std::shared_ptr<const rules::Config>> configOf_; ///< For each of a draft's files.
    std::map<std::filesystem::path, std::shared_ptr<const rules::Config>> sound_;    ///< By project.
    std::vector<Diagnostic> mistakes_;
};

} // namespace dpucheck::server
