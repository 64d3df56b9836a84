#include "server/workspace/workspace.h"

#include "adapters/run_files.h"
#include "base/error.h"
#include "base/file_state.h"
#include "base/folder_walk.h"
#include "base/text.h"
#include "server/text/paths.h"

#include <algorithm>
#include <fstream>
#include <utility>

#include <elf.h>

namespace dpucheck::server {
namespace {

namespace fs = std::filesystem;

/// How often the findings of a growing trace are renewed.
constexpr std::chrono::milliseconds kFollowInterval{100}, kLongestFollowInterval{2000};
/// A look at a run of thousands of DPUs takes long, and would slow that run if it came as often.
constexpr int kPauseToPlanning = 20;
/// How often a run is asked whether it still lives.
constexpr std::chrono::milliseconds kPulseInterval{500};

bool isDpuExecutable(const fs::path& file) {
    constexpr Elf32_Half kDpuMachine = 0xf5;
    Elf32_Ehdr header{};
    if (std::error_code error; fs::is_regular_file(file, error))
        std::ifstream(file, std::ios::binary).read(reinterpret_cast<char*>(&header), sizeof header);
    return std::equal(header.e_ident, header.e_ident + SELFMAG, ELFMAG) && header.e_type == ET_EXEC &&
           header.e_machine == kDpuMachine;
}

/// What a run writes beside its record and traces, drafts included.
bool isPartOfRun(const fs::path& file) {
    return check::isPartOfKeptRun(file) || file.filename().native().starts_with('.');
}

/// Whether `path` is one of `paths`, or a folder above one.
bool leadsTo(const fs::path& path, const Paths& paths) {
    const auto next = paths.lower_bound(path);
    return next != paths.end() && base::isInside(*next, path);
}

} // namespace

Workspace::Workspace(Listener listener)
    : listener_(std::move(listener)), thread_([this](const std::stop_token& stop) { loop(stop); }) {}

Workspace::~Workspace() {
    thread_.request_stop();
    watcher_.wake();
}

void Workspace::setFolders(Paths folders) {
    post([this, folders = std::move(folders)] {
        folders_ = folders;
        for (const fs::path& folder : folders_)
            watcher_.watch(folder);
        supersede();
    });
}

void Workspace::checkTrace(const fs::path& trace) {
    post([this, trace] {
        changes_.chosen.insert(trace);
        changes_.traces = true;
        supersede();
    });
}

void Workspace::recheck() {
    post([this] {
        changes_.everything = true;
        changes_.clear = false;
        supersede();
    });
}

void Workspace::clear() {
    post([this] {
        changes_.clear = true;
        changes_.touched.clear();
        supersede();
    });
}

void Workspace::cancel() {
    post([this] {
        run_ = {};
        isDue_ = hasGrown_ = false;
        listener_.interrupted("The check was cancelled.");
    });
}

void Workspace::whenIdle(std::function<void()> done) {
    // The caller may be waiting for `done` to be destroyed, and a command lives on until the next event.
    post([this, done = std::move(done)]() mutable {
        waiting_.push_back(std::exchange(done, nullptr));
        hasGrown_ |= !inputs_.recordsUnderWay.empty();
    });
}

void Workspace::post(std::function<void()> command) {
    const std::scoped_lock lock(commandsMutex_);
    commands_.push_back(std::move(command));
    watcher_.wake();
}

void Workspace::loop(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
        // Commands are taken first, so that each one follows all file events that came before it.
        std::unique_lock lock(commandsMutex_);
        const std::vector<std::function<void()>> commands = std::exchange(commands_, {});
        lock.unlock();
        for (const FileEvent& event : watcher_.take())
            notice(event);
        for (const auto& command : commands)
            command();

        if (run_.joinable() && runEnded_)
            endRun();
        hasGrown_ |= !inputs_.recordsUnderWay.empty() && !run_.joinable() &&
                     std::chrono::steady_clock::now() >= lastRun_ + kPulseInterval;
        const bool mayFollow = !waiting_.empty() || std::chrono::steady_clock::now() >= nextFollow_;
        if (!run_.joinable() && (isDue_ || (hasGrown_ && mayFollow)))
            startRun();
        if (!run_.joinable())
            for (const auto& done : std::exchange(waiting_, {}))
                done();
        watcher_.wait(patience());
    }
    run_ = {};
}

std::optional<std::chrono::milliseconds> Workspace::patience() const {
    if (run_.joinable() || (!hasGrown_ && inputs_.recordsUnderWay.empty()))
        return std::nullopt;
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(nextFollow_ - std::chrono::steady_clock::now());
    return hasGrown_ ? std::max(left, std::chrono::milliseconds()) : kPulseInterval;
}

void Workspace::noticeWriting(const fs::path& trace) {
    changes_.touched.insert(trace);
    hasGrown_ = true;
    if (beingWritten_.insert(trace).second) {
        changes_.traces = true;
        supersede();
    }
}

/// A run ends with several changes in a row, and then lets go of its lock. So the others wait a moment for that.
bool Workspace::noticeRunUnderWay(const fs::path& file) {
    const bool isTrace = check::isTraceName(file);
    const fs::path folder =
        isTrace || check::isRecordName(file) ? check::runFolderOf(file) : file.parent_path().parent_path();
    if (!inputs_.recordsUnderWay.contains(folder / adapters::kRunRecordName) || beingWritten_.contains(file))
        return false;
    if (file == adapters::runLockIn(folder))
        return isDue_ = true;
    if (!isTrace && !check::isRecordName(file))
        return false;
    changes_.touched.insert(file);
    changes_.traces |= isTrace;
    if (isTrace)
        run_.request_stop();
    if (!std::exchange(hasGrown_, true))
        nextFollow_ = std::max(nextFollow_, std::chrono::steady_clock::now() + kFollowInterval);
    return true;
}

void Workspace::notice(const FileEvent& event) {
    using enum FileEvent::Kind;
    const fs::path& path = event.path;
    if (event.kind == Lost) {
        beingWritten_.clear();
        changes_.everything = true;
        return supersede();
    }
    const bool isTrace = check::isTraceName(path) || check::isRecordName(path) || leadsTo(path, inputs_.traces) ||
                         inputs_.traceFolders.contains(path);
    if (event.kind == Writing) {
        if (isTrace && !check::isRecordName(path))
            noticeWriting(path);
        return;
    }
    if (event.kind == Settled && noticeRunUnderWay(path))
        return;
    const fs::path extension = path.extension();
    if (isProgramSource(path)) {
        changes_.sources = true;
        return listener_.sourceChanged(path);
    }
    // Until a run has ended it is not known what it reads, so a folder that goes may have held any of it.
    const bool mayHoldTraces =
        (event.kind == RemovedFolder && run_.joinable()) ||
        (!isPartOfRun(path) && std::ranges::any_of(inputs_.traceFolders, [&](const fs::path& folder) {
            return base::isInside(path, folder);
        }));
    const bool isConfig = extension == ".yaml" || extension == ".yml" || leadsTo(path, inputs_.configs);
    const bool isNewProgram = event.kind == Settled && !check::isPartOfKeptRun(path) && isDpuExecutable(path);
    if (!isTrace && !mayHoldTraces && !isConfig && !isNewProgram && !leadsTo(path, inputs_.executables))
        return;
    while (leadsTo(path, beingWritten_))
        beingWritten_.erase(beingWritten_.lower_bound(path));
    changes_.touched.insert(path);
    changes_.traces |= isTrace || mayHoldTraces;
    changes_.config |= isConfig;
    changes_.newProgram |= isNewProgram;
    supersede();
}

void Workspace::supersede() {
    isDue_ = true;
    run_.request_stop();
}

void Workspace::startRun() {
    isDue_ = hasGrown_ = runEnded_ = false;
    outcomes_.reset();
    // `touch` and `truncate` change a file without opening it.
    std::erase_if(beingWritten_, [](const fs::path& file) { return !base::mayBeOpenForWriting(file); });
    failure_.clear();
    run_ = std::jthread([this, folders = folders_, changes = std::exchange(changes_, {}),
                         open = beingWritten_](const std::stop_token& stop) {
        try {
            const auto start = std::chrono::steady_clock::now();
            check_.plan(folders, changes, open);
            planning_ = duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
            check_.replay(stop, listener_.progressed);
            if (!stop.stop_requested())
                outcomes_ = check_.outcomes();
        } catch (const std::exception& error) {
            failure_ = base::concat("The check failed: ", base::messageOf(error));
        }
        runEnded_ = true;
        watcher_.wake();
    });
}

void Workspace::endRun() {
    const bool isSuperseded = run_.get_stop_token().stop_requested();
    run_.join();
    lastRun_ = std::chrono::steady_clock::now();
    nextFollow_ = lastRun_ + std::clamp(kPauseToPlanning * planning_, kFollowInterval, kLongestFollowInterval);
    inputs_ = check_.inputs();
    // A trace may have been written outside the project before its folder was known, and so before it was watched.
    for (const Paths* paths :
         {&inputs_.projects, &inputs_.configs, &inputs_.traceFolders, &inputs_.traces, &inputs_.executables})
        for (const fs::path& path : *paths)
            if (watcher_.watch(path) && inputs_.traceFolders.contains(path))
                changes_.traces = isDue_ = true;
    if (!failure_.empty()) {
        listener_.interrupted(failure_);
    } else if (outcomes_ && !isSuperseded) {
        if (!watcher_.failure().empty() && !outcomes_->empty())
            outcomes_->front().report.problems.push_back(
                {.kind = rules::Problem::Kind::Note, .message = watcher_.failure()});
        listener_.checked(std::move(*outcomes_));
    }
}

} // namespace dpucheck::server
