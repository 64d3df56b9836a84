#pragma once

#include "framing/transport.h"
#include "server/features/config_drafts.h"
#include "server/protocol/client.h"
#include "server/workspace/workspace.h"

namespace dpucheck::server {

/// The workspace folders with their latest outcomes, which it keeps the client showing. Protocol thread only.
class Folders {
public:
    Folders(framing::Transport& transport, Client& client, Sources& sources);

    bool empty() const { return folders_.empty(); }
    void change(const std::vector<std::filesystem::path>& added,
                const std::vector<std::filesystem::path>& removed = {});
    void stop() { workspace_.reset(); }
    /// Not after `stop`.
    Workspace& workspace() { return *workspace_; }
    /// The project of the innermost folder that holds `file`, else of the first; nothing if there is no folder.
    std::optional<std::filesystem::path> projectOf(const std::filesystem::path& file) const;
    void cancelChecks();
    /// Asks each run that is under way to end. Throws Error.
    void stopRuns();
    /// Calls `done` once the client shows the result of all commands and file events so far.
    void whenIdle(std::function<void()> done);

    /// Shows what follows from a file being opened, edited or closed.
    void textChanged(const std::filesystem::path& file);
    const ConfigDrafts& drafts() const { return drafts_; }
    const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }
    std::vector<Diagnostic> findingsIn(const std::filesystem::path& file) const;
    Json codeLenses(const std::filesystem::path& file);
    Json hotLines(const std::filesystem::path& file);
    /// The last timed run as HTML, else the first project's findings; null if nothing has run.
    Json page() const;

private:
    Workspace::Listener listener();
    void accept(std::vector<Outcome> outcomes);
    void noteTime();
    void reloadDrafts();
    void showDiagnostics();
    /// A source or an executable that is not as it ran, if there is one.
    std::string changedFile() const;
    Status status() const;
    void showStatus();

    framing::Transport& transport_;
    Client& client_;
    Sources& sources_;
    ConfigDrafts drafts_;
    Paths folders_;
    std::vector<Outcome> outcomes_;
    std::vector<Diagnostic> diagnostics_;
    std::map<std::filesystem::path, std::pair<std::filesystem::file_time_type, TimeChange>> times_; ///< By project.
    std::optional<unsigned> percent_; ///< While traces are being replayed.
    std::string interruption_;        ///< Why the last check has no outcome.
    std::unique_ptr<Workspace> workspace_;
};

} // namespace dpucheck::server
