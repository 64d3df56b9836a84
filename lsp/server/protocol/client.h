#pragma once

#include "server/features/diagnostics.h"
#include "server/features/rule_pages.h"
#include "server/protocol/rpc.h"

#include <memory>

namespace dpucheck::server {

/// What the editor shows. It is told the whole state, and sends what differs in a form that this editor understands.
class Client {
public:
    explicit Client(Rpc& rpc) : rpc_(rpc) {}

    void setCapabilities(const Json& capabilities);
    void showDiagnostics(const std::vector<Diagnostic>& diagnostics);
    /// Has the diagnostics of a file sent again: some editors drop those of files that are not open.
    void forget(const std::string& uri);
    /// Progress is shown for as long as the state is Checking or Running.
    void showStatus(const Status& status, unsigned percent);
    /// Each is shown once, and again only after it was gone.
    void showProblems(const std::set<rules::Problem>& problems);
    void refreshCodeLenses();
    Json toJson(const Diagnostic& diagnostic);
    bool isCurrentProgress(const Json& token) const;

private:
    struct Progress {
        std::string token;
        bool begun = false;
        bool ended = false;
        unsigned percent = 0;
        std::string ofRun; ///< Its progress in words; empty for a replay.
    };

    void showProgress(const Status& status, unsigned percent);
    void sendProgress(const Progress& progress, std::string_view kind);

    Rpc& rpc_;
    bool showsRelated_ = false;
    bool linksCodes_ = false;
    bool takesData_ = false;
    bool showsProgress_ = false;
    bool refreshesLenses_ = false;
    RulePages pages_;
    std::map<std::string, Json> published_;
    std::optional<Status> status_;
    std::set<rules::Problem> problems_;
    std::shared_ptr<Progress> progress_;
    unsigned progressCount_ = 0;
};

/// The answer to `dpucheck/findings`.
Json findingsToJson(const std::vector<Diagnostic>& diagnostics);

} // namespace dpucheck::server
