#include "live/run_keeper.h"

#include "adapters/source/source_file.h"
#include "base/glob.h"
#include "base/write_file.h"
#include "check/kept_run.h"

#include <fcntl.h>
#include <sys/file.h>

#include <thread>

namespace dpucheck::live {

namespace {

namespace fs = std::filesystem;
using adapters::RunRecord;
using ProblemCause = rules::Problem::Cause;

constexpr std::chrono::milliseconds kTimeBetweenSaves{250};

/// A check of the kept traces comes to these by itself, or has mended them.
bool isFoundAgain(const rules::Problem& problem) {
    using enum rules::Problem::Cause;
    constexpr std::array kCauses{EmptyTrace,     CutTrace,        UnusableTrace, Reallocated,   NothingRan,
                                 Deadlock,       LostTrack,       OtherBuild,    NoDebugInfo,   MissingSource,
                                 MissingProgram, UnusableProgram, EditedSource,  ConfigWarning, DamagedDebugInfo};
    return std::ranges::count(kCauses, problem.cause) != 0;
}

bool hasCause(const rules::Report& report, ProblemCause cause) {
    return std::ranges::count(report.problems, cause, &rules::Problem::cause) != 0;
}

void describeEnd(RunRecord& record, const rules::Report& report, bool hasTraces) {
    for (const rules::Problem& problem : report.problems) {
        const bool isNote = problem.kind == rules::Problem::Kind::Note;
        if (problem.cause == ProblemCause::StoppedOnError)
            record.problems.push_back(rules::problem::endedAtFirstError(problem.file));
        else if (!isFoundAgain(problem) || (!hasTraces && !isNote))
            record.problems.push_back(problem);
        if (record.cause.empty() && (!isNote || problem.cause == ProblemCause::StoppedOnError))
            record.cause = problem.line();
    }
    record.excused = report.excused;
    const bool isCancelled = hasCause(report, ProblemCause::Interrupted) || report.stoppedOnError();
    record.state = isCancelled         ? RunRecord::State::Cancelled
                   : report.complete() ? RunRecord::State::Complete
                                       : RunRecord::State::Failed;
}

} // namespace

RunKeeper::RunKeeper(const fs::path& folder, check::Checker& checker, RunRecord record)
    : folder_(folder), checker_(checker), record_(std::move(record)) {
    std::error_code ignored;
    earlier_ = check::KeptRun::in(folder_);
    hasRecord_ = earlier_ || !fs::exists(fs::symlink_status(folder_ / adapters::kRunRecordName, ignored));
    takeFolder();
    earlier_ = check::KeptRun::in(folder_);
    own_.project = fs::weakly_canonical(checker.project().root(), ignored)
                       .lexically_relative(fs::weakly_canonical(fs::absolute(folder_), ignored));
    record_.contents = earlier_ ? earlier_->record().contents : own_;
    record_.contents.isOfEarlierRun = true;
    save();
    checker.keepInputsWith(this);
}

RunKeeper::~RunKeeper() {
    checker_.keepInputsWith(nullptr);
}

/// Again before each save, since the command may have removed the folder, as `make clean` does.
void RunKeeper::takeFolder() {
    const fs::path lock = adapters::runLockIn(folder_);
    std::error_code error;
    if (lock_.get() >= 0 && fs::exists(lock, error))
        return;
    fs::create_directories(hasRecord_ ? lock.parent_path() : folder_, error);
    if (!error && access(folder_.c_str(), W_OK | X_OK) != 0)
        error.assign(errno, std::generic_category());
    if (error)
        throw base::Error(base::concat(folder_.string(), ": cannot keep traces there: ", error.message(),
                                       "; give --keep-traces a folder that you can write"));
    if (!hasRecord_)
        return;
    lock_ = {open(lock.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666), lock.string() + ": cannot be written"};
    // A reader holds it for a moment, and a run that was just told to end for a little longer.
    for (int attempt = 0; flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; ++attempt) {
        if (attempt == 300)
            throw base::Error(base::concat(folder_.string(), ": another run is keeping its traces there; wait for "
                                                             "it, end it, or choose another folder"));
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
}

KeptTraces& RunKeeper::beginSchedule(std::optional<std::uint64_t> seed) {
    const bool isFirst = schedules_.empty();
    if (!isFirst && !schedules_.back().isKept)
        schedules_.back().traces.reset();
    const fs::path folder = isFirst ? folder_ : folder_ / base::concat("seed-", seed.value_or(0));
    auto traces = std::make_unique<KeptTraces>(folder, [this](const rules::HostLine& line) { keepHostSource(line); });
    return *schedules_.emplace_back(Schedule{seed, std::move(traces)}).traces;
}

void RunKeeper::keepSchedule(bool hostFails) {
    Schedule& schedule = schedules_.back();
    schedule.traces->close();
    schedule.isKept = hasRecord_ || schedules_.size() == 1;
    schedule.hostFails = hostFails;
}

std::shared_ptr<const adapters::KeptSources> RunKeeper::recall(std::string_view executable) try {
    const bool isSame = earlier_ && std::ranges::count(earlier_->record().contents.programs,
                                                       adapters::keptNameOf(executable), &RunRecord::File::kept) != 0;
    return isSame ? earlier_->sources() : nullptr;
} catch (const base::Error&) {
    return nullptr; // The present sources are the next best.
}

void RunKeeper::keepProgram(const std::string& recorded, const std::string& name, std::string_view bytes,
                            const adapters::KeptSources& sources) {
    const std::lock_guard lock(mutex_);
    try {
        takeFolder();
        if (!hasRecord_)
            return;
        own_.programs.push_back({recorded, name, adapters::keepFile(folder_, bytes)});
        for (const auto& [path, source] : sources)
            keepSource(path, source.name, *source.file->text());
    } catch (const base::Error& error) {
        failure_ = error.what();
    }
}

void RunKeeper::keepSource(const std::string& recorded, const std::string& name, std::string_view text) {
    if (std::ranges::count(own_.sources, recorded, &RunRecord::File::recorded) == 0)
        own_.sources.push_back({recorded, name, adapters::keepFile(folder_, text)});
}

void RunKeeper::keepHostSource(const rules::HostLine& line) {
    const std::lock_guard lock(mutex_);
    if (!hasRecord_ || !hostFiles_.insert(line.file).second)
        return;
    takeFolder();
    if (const rules::Location location = checker_.locate(line); location.text)
        keepSource(line.file, location.file, *location.text);
}

void RunKeeper::update(const adapters::RunProgress& progress, std::span<const rules::Finding> fresh) {
    const std::lock_guard lock(mutex_);
    const auto now = std::chrono::steady_clock::now();
    if (fresh.empty() && (progress == record_.progress || now < saved_ + kTimeBetweenSaves))
        return;
    saved_ = now;
    record_.progress = progress;
    if (progress.dpus != 0 || !fresh.empty()) {
        (own_.found ? *own_.found : own_.found.emplace()).absorb({.findings = {fresh.begin(), fresh.end()}});
        record_.contents = own_;
    }
    try {
        save();
    } catch (const base::Error&) { // The last save says so, if the cause lasts.
    }
}

void RunKeeper::publishTraces() {
    std::set<fs::path> published;
    for (const Schedule& schedule : schedules_) {
        for (const fs::path& trace : schedule.isKept ? schedule.traces->publish() : std::vector<fs::path>()) {
            own_.traces.push_back(
                {trace.lexically_relative(folder_), fs::file_size(trace), schedule.seed, schedule.hostFails});
            published.insert(trace);
        }
    }
    schedules_.clear();
    std::vector<fs::path> folders{folder_};
    for (const fs::path& folder : earlier_ ? base::expandGlob(folder_ / "seed-[0-9]*") : std::vector<fs::path>())
        folders.push_back(folder_ / folder.filename());
    for (const fs::path& folder : folders)
        if (folder == folder_ || !fs::exists(folder / adapters::kRunRecordName))
            removeTracesIn(folder, published, folder != folder_);
}

void RunKeeper::finish(rules::Report& report, const adapters::RunProgress& progress) {
    const std::lock_guard lock(mutex_);
    const bool hasTraces = !schedules_.empty() && schedules_.front().isKept && !schedules_.front().traces->empty();
    record_.contents = earlier_ ? earlier_->record().contents : RunRecord::Contents();
    record_.contents.isOfEarlierRun = true;
    try {
        if (hasTraces && !failure_) {
            publishTraces();
            own_.found.reset();
            record_.contents = own_;
        }
    } catch (const fs::filesystem_error& error) {
        failure_ = base::concat(folder_.string(), ": cannot replace the kept traces: ", error.code().message());
    }
    schedules_.clear();
    if (failure_)
        report.problems.push_back({.message = *failure_});
    if (!hasRecord_)
        return report.problems.push_back(rules::problem::foreignRecord(folder_ / adapters::kRunRecordName));

    record_.progress = progress;
    record_.progress.findings = report.findings.size();
    if (!report.simulators.empty())
        record_.simulator = report.simulators.size() == 1 ? *report.simulators.begin() : "both";
    describeEnd(record_, report, !record_.contents.isOfEarlierRun);
    try {
        save();
        removeUnlistedFiles();
    } catch (const base::Error& error) {
        report.problems.push_back({.message = error.what()});
    }
}

void RunKeeper::save() {
    takeFolder();
    if (hasRecord_)
        base::writeFileAtomically(folder_ / adapters::kRunRecordName, adapters::textOf(record_));
}

void RunKeeper::removeUnlistedFiles() const {
    const auto isListedIn = [](const std::vector<RunRecord::File>& files, const fs::path& file) {
        return std::ranges::count(files, file.filename().native(), &RunRecord::File::kept) != 0;
    };
    std::error_code ignored;
    for (const fs::path& file : base::expandGlob(folder_ / adapters::kRunFilesName / "*.zst*"))
        if (!isListedIn(record_.contents.programs, file) && !isListedIn(record_.contents.sources, file))
            fs::remove(file, ignored);
    for (const char* drafts : {".trace-*.part*", "seed-[0-9]*/.trace-*.part*"}) // Of a run that was killed.
        for (const fs::path& file : base::expandGlob(folder_ / drafts))
            fs::remove(file, ignored);
}

} // namespace dpucheck::live
