#pragma once

#include "server/features/config_drafts.h"
#include "server/protocol/client.h"
#include "server/protocol/transport.h"
#include "server/workspace/workspace.h"

namespace dpucheck::server {

/// The workspace folders with their latest outcomes, which it keeps the client showing. Protocol thread only.
class Folders {
public:
    Folders(Transport& transport, Client& client, Sources& sources)
        : transport_(transport), client_(client), sources_(sources), drafts_(sources) {}

    bool empty() const { return folders_.empty(); }
    Workspace& add(const std::filesystem::path& path);
    void remove(const std::filesystem::path& path);
    void stop() { folders_.clear(); }

    /// The innermost folder that holds `file`, else the first. With no folder, the file's own becomes one.
    Workspace& responsibleFor(const std::filesystem::path& file);
    /// The project of the innermost folder that holds `file`, else of the first; nothing if there is no folder.
    std::optional<std::filesystem::path> projectOf(const std::filesystem::path& file) const;
    void forEach(void (Workspace::*command)());
    void cancelChecks();
    /// Calls `done` once the client shows the result of all commands and file events so far.
    void whenIdle(std::function<void()> done);

    /// Shows what follows from a file being opened, edited or closed.
    void textChanged(const std::filesystem::path& file);
    const ConfigDrafts& drafts() const { return drafts_; }

    std::vector<Diagnostic> diagnostics();
    std::vector<Diagnostic> findingsIn(const std::filesystem::path& file);
    Json codeLenses(const std::filesystem::path& file);
    void showDiagnostics() { client_.showDiagnostics(diagnostics()); }
    void showStatus();

private:
    struct Folder {
        Outcome outcome;
        std::optional<unsigned> percent = 0; ///< While it is being checked.
        std::unique_ptr<Workspace> workspace;
    };

    void accept(Folder& folder, Outcome outcome);
    void reloadDrafts();

    Transport& transport_;
    Client& client_;
    Sources& sources_;
    ConfigDrafts drafts_;
    std::map<std::filesystem::path, std::shared_ptr<Folder>> folders_;
};

} // namespace dpucheck::server
