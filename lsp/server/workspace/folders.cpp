#include "server/workspace/folders.h"

#include "base/text.h"
#include "server/features/code_lenses.h"
#include "server/workspace/paths.h"

#include <utility>

#include <nlohmann/json.hpp>

namespace dpucheck::server {

namespace fs = std::filesystem;

Workspace& Folders::add(const fs::path& path) {
    const fs::path real = resolved(path);
    if (const auto known = folders_.find(real); known != folders_.end())
        return *known->second->workspace;
    const auto folder = std::make_shared<Folder>();
    // Brings news to the protocol thread, unless the folder has been removed by then.
    const auto deliver = [this, weak = std::weak_ptr(folder)](std::function<void(Folder&)> action) {
        transport_.post([weak, action = std::move(action)] {
            if (const std::shared_ptr<Folder> alive = weak.lock())
                action(*alive);
        });
    };
    Workspace::Listener listener;
    listener.progressed = [this, deliver](unsigned percent) {
        deliver([this, percent](Folder& target) {
            target.percent = percent;
            showStatus();
        });
    };
    listener.checked = [this, deliver](Outcome outcome) {
        deliver([this, outcome = std::move(outcome)](Folder& target) mutable { accept(target, std::move(outcome)); });
    };
    listener.interrupted = [this, deliver](std::string reason) {
        deliver([this, reason = std::move(reason)](Folder& target) {
            target.percent.reset();
            target.outcome.status = {Status::State::CouldNotCheck, reason, target.outcome.status.findings};
            showStatus();
        });
    };
    listener.sourceChanged = [this, deliver](fs::path file) {
        deliver([this, file = std::move(file)](Folder&) {
            if (sources_.changedOnDisk(file))
                textChanged(file);
        });
    };
    folder->workspace = std::make_unique<Workspace>(path, std::move(listener));
    sources_.addFolder(path);
    folders_[real] = folder;
    return *folder->workspace;
}

void Folders::remove(const fs::path& path) {
    folders_.erase(resolved(path));
    client_.refreshCodeLenses();
    reloadDrafts();
    showDiagnostics();
    showStatus();
}

Workspace& Folders::responsibleFor(const fs::path& file) {
    for (auto entry = folders_.rbegin(); entry != folders_.rend(); ++entry)
        if (const auto& [path, folder] = *entry; isInside(file, path))
            return *folder->workspace;
    return folders_.empty() ? add(file.parent_path()) : *folders_.begin()->second->workspace;
}

std::optional<fs::path> Folders::projectOf(const fs::path& file) const {
    if (folders_.empty())
        return std::nullopt;
    fs::path folder = folders_.begin()->first;
    for (const auto& entry : folders_)
        if (isInside(file, entry.first))
            folder = entry.first;
    const std::optional<fs::path> config = rules::findConfig(folder);
    return config ? config->parent_path() : folder;
}

void Folders::forEach(void (Workspace::*command)()) {
    for (const auto& [path, folder] : folders_)
        (*folder->workspace.*command)();
}

void Folders::cancelChecks() {
    for (const auto& [path, folder] : folders_)
        if (folder->percent || folder->outcome.status.state == Status::State::Checking)
            folder->workspace->cancel();
}

void Folders::whenIdle(std::function<void()> done) {
    // The last workspace to let go of this fires it, whether by being idle or by being removed.
    const std::shared_ptr<void> pending(
        nullptr, [&transport = transport_, done = std::move(done)](void*) { transport.post(done); });
    for (const auto& [path, folder] : folders_)
        folder->workspace->whenIdle([pending] {});
}

void Folders::textChanged(const fs::path& file) {
    if (!isProgramSource(file))
        reloadDrafts();
    showDiagnostics();
    showStatus();
}

void Folders::reloadDrafts() {
    std::vector<fs::path> paths;
    paths.reserve(folders_.size());
    for (const auto& [path, folder] : folders_)
        paths.push_back(path);
    drafts_.reload(paths);
}

std::vector<Diagnostic> Folders::diagnostics() {
    std::vector<Diagnostic> diagnostics;
    for (const auto& [path, folder] : folders_)
        folder->outcome.status.recount(appendDiagnostics(folder->outcome, sources_, diagnostics));
    drafts_.replaceMistakes(diagnostics);
    return diagnostics;
}

std::vector<Diagnostic> Folders::findingsIn(const fs::path& file) {
    std::vector<Diagnostic> findings = diagnostics();
    std::erase_if(findings, [uri = sources_.uri(file)](const Diagnostic& diagnostic) {
        return diagnostic.count == 0 || diagnostic.spot.uri != uri;
    });
    return findings;
}

Json Folders::codeLenses(const fs::path& file) {
    for (auto entry = folders_.rbegin(); entry != folders_.rend(); ++entry)
        if (Json lenses = codeLensesOf(entry->second->outcome, file, sources_); !lenses.empty())
            return lenses;
    return Json::array();
}

void Folders::showStatus() {
    Status shown{Status::State::NoTrace, "No folder is open."};
    std::size_t findings = 0;
    unsigned percent = 100;
    bool isFirst = true;
    for (const auto& [path, folder] : folders_) {
        Status status = folder->outcome.status;
        findings += status.findings;
        if (folder->percent && (status.state != Status::State::Checking || status.message.empty()))
            status = {Status::State::Checking, "Checking traces."};
        if (status.state == Status::State::Checking)
            percent = std::min(percent, folder->percent.value_or(0));
        if (folders_.size() > 1)
            status.message = base::concat(path.filename().native(), ": ", status.message);
        if (std::exchange(isFirst, false) || status.state > shown.state)
            shown = std::move(status);
    }
    shown.findings = findings;
    client_.showStatus(shown, percent);
}

void Folders::accept(Folder& folder, Outcome outcome) {
    folder.outcome = std::move(outcome);
    folder.percent.reset();
    rebase(folder.outcome, sources_);
    reloadDrafts();
    showDiagnostics();
    std::set<rules::Problem> problems;
    for (const auto& [path, other] : folders_)
        problems.insert(other->outcome.problems.begin(), other->outcome.problems.end());
    client_.refreshCodeLenses();
    client_.showProblems(problems);
    showStatus();
}

} // namespace dpucheck::server
