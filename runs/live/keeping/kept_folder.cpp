#include "live/keeping/kept_folder.h"

#include "adapters/trace/trace_writer.h"
#include "base/write_file.h"
#include "check/kept_run.h"

#include <fcntl.h>
#include <sys/file.h>

#include <future>
#include <random>
#include <thread>

namespace dpucheck::live {
namespace {

namespace fs = std::filesystem;

/// Without following a link.
fs::file_type typeOf(const fs::path& file) {
    std::error_code ignored;
    return fs::symlink_status(file, ignored).type();
}

std::vector<std::string> namesIn(const fs::path& folder) {
    std::vector<std::string> names;
    std::error_code error;
    for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error))
        names.push_back(at->path().filename());
    std::ranges::sort(names);
    return names;
}

[[noreturn]] void refuseTakenName(const fs::path& file, std::string_view what = "") {
    if (what.empty())
        what = typeOf(file) == fs::file_type::symlink ? "it is a link" : "no record of dpucheck's lists it";
    throw base::Error(base::concat(file.string(), ": keeping the run needs this name, but ", what,
                                   "; move it away, or give --keep-traces another folder"));
}

void requireFreeOr(fs::file_type type, const fs::path& file) {
    if (const fs::file_type found = typeOf(file);
        found != type && found != fs::file_type::not_found && found != fs::file_type::none)
        refuseTakenName(file);
}

/// A reader holds the lock for a moment, and a run that was just told to end for a little longer.
bool awaitLock(int lock) {
    if (flock(lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return true;
    // `flock` has no time limit, so a thread waits in it, on a descriptor of its own.
    std::packaged_task<void()> wait([copy = base::OwnedDescriptor(fcntl(lock, F_DUPFD_CLOEXEC, 0), "cannot wait")] {
        TEMP_FAILURE_RETRY(flock(copy.get(), LOCK_EX));
    });
    const std::future<void> taken = wait.get_future();
    std::thread(std::move(wait)).detach();
    return taken.wait_for(std::chrono::seconds(3)) == std::future_status::ready;
}

std::string freshToken() {
    std::random_device random;
    return base::hex(std::uint64_t{random()} << 32 | random(), 16).substr(2);
}

} // namespace

KeptFolder::KeptFolder(fs::path folder, unsigned schedules) : folder_(std::move(folder)), token_(freshToken()) {
    if (!adapters::isRunAlive(folder_)) { // So that a folder which is refused stays as it is.
        readRecord();
        requireFreeNames(schedules);
    }
    take();
    readRecord();
    requireFreeNames(schedules);
    if (earlier_)
        removeDraftsOf(earlier_->token);
}

void KeptFolder::readRecord() {
    const fs::path file = folder_ / adapters::kRunRecordName;
    requireFreeOr(fs::file_type::regular, file);
    try {
        earlier_ = adapters::readRunRecord(folder_);
    } catch (const base::Error& error) {
        throw base::Error(base::concat(file.string(), ": ", error.what(),
                                       ", so it is not known which files there are "
                                       "dpucheck's; delete that run, or give --keep-traces another folder"));
    }
    recordStamp_ = base::stampOf(file);
    if (recordStamp_ && !earlier_)
        refuseTakenName(file, "it is another program's file");
    own_ = earlier_ ? check::filesListedBy(*earlier_) : std::set<std::string>();
}

/// It is not known yet how many DPUs the host will use, so it may need the name of any trace.
void KeptFolder::requireFreeNames(unsigned schedules) const {
    requireFreeOr(fs::file_type::directory, folder_ / adapters::kRunFilesName);
    requireFreeOr(fs::file_type::regular, adapters::runLockIn(folder_));
    for (const std::string& name : namesIn(folder_)) {
        if (check::isKeptTraceName(name))
            requireFree(name);
        if (const std::uint64_t seed = check::seedOfFolder(name).value_or(0); seed == 0 || seed > schedules)
            continue;
        requireFreeOr(fs::file_type::directory, folder_ / name);
        for (const std::string& inner : namesIn(folder_ / name))
            if (check::isKeptTraceName(inner) || check::isRecordName(inner))
                requireFree(fs::path(name) / inner);
    }
}

void KeptFolder::requireFree(const fs::path& file) const {
    if (file.has_parent_path())
        requireFreeOr(fs::file_type::directory, folder_ / file.parent_path());
    requireFreeOr(own_.contains(file) ? fs::file_type::regular : fs::file_type::not_found, folder_ / file);
}

/// Again before each write, since the command may have removed the folder, as `make clean` does.
void KeptFolder::take() {
    const fs::path lock = adapters::runLockIn(folder_);
    requireFreeOr(fs::file_type::directory, lock.parent_path());
    if (lock_.get() >= 0 && typeOf(lock) == fs::file_type::regular)
        return;
    std::error_code error;
    fs::create_directories(lock.parent_path(), error);
    if (!error && access(folder_.c_str(), W_OK | X_OK) != 0)
        error.assign(errno, std::generic_category());
    if (error)
        throw base::Error(base::concat(folder_.string(), ": cannot keep traces there: ", error.message(),
                                       "; give --keep-traces a folder that you can write"));
    lock_ = {open(lock.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666),
             lock.string() + ": cannot be written"};
    if (!awaitLock(lock_.get()))
        throw base::Error(base::concat(folder_.string(), ": another run is keeping its traces there; wait for it, end "
                                                         "it, or choose another folder"));
    if (typeOf(folder_ / adapters::kRunRecordName) == fs::file_type::not_found) {
        earlier_.reset();
        own_.clear();
    }
}

adapters::RunRecord::Contents KeptFolder::earlier() const {
    const std::lock_guard lock(mutex_);
    return earlier_ ? earlier_->contents : adapters::RunRecord::Contents();
}

std::set<std::string> KeptFolder::ownFiles() const {
    const std::lock_guard lock(mutex_);
    return own_;
}

std::uint64_t KeptFolder::size() const {
    std::set<std::string> files = ownFiles();
    files.emplace(adapters::kRunRecordName);
    std::uint64_t sum = 0;
    for (const std::string& file : files) {
        std::error_code error;
        const std::uintmax_t bytes = fs::file_size(folder_ / file, error);
        sum += error ? 0 : bytes;
    }
    return sum;
}

bool KeptFolder::isAskedToStop() const {
    return typeOf(adapters::markIn(folder_, token_, adapters::RunMark::Stop)) == fs::file_type::regular;
}

fs::path KeptFolder::draftOf(std::string_view name) {
    const std::lock_guard lock(mutex_);
    take();
    return adapters::draftIn(folder_, token_, name);
}

void KeptFolder::claim(const std::string& file) {
    const std::lock_guard lock(mutex_);
    requireFree(file);
    own_.insert(file);
}

void KeptFolder::putInPlace(const fs::path& draft, const std::string& file) {
    claim(file);
    std::error_code error;
    fs::create_directory((folder_ / file).parent_path(), error);
    fs::rename(draft, folder_ / file, error);
    if (error)
        throw base::Error(base::concat((folder_ / file).string(), ": cannot be written: ", error.message()));
}

std::string KeptFolder::keepBytes(std::string_view bytes) {
    const std::lock_guard lock(mutex_);
    std::string kept = adapters::keptNameOf(bytes);
    const fs::path draft = draftOf(kept), file = adapters::keptFileIn("", kept);
    try {
        adapters::readKeptFile(folder_, kept); // Under its own digest it can only be ours.
        own_.insert(file);
    } catch (const base::Error&) {
        adapters::TraceWriter writer(draft, folder_ / file);
        writer.write(std::as_bytes(std::span(bytes)));
        writer.flush();
        putInPlace(draft, file);
    }
    return kept;
}

/// The command may have written a file of that name.
bool KeptFolder::holdsOurRecord() const try {
    if (base::stampOf(folder_ / adapters::kRunRecordName) == recordStamp_)
        return true;
    const std::optional<adapters::RunRecord> record = adapters::readRunRecord(folder_);
    return record && record->token == token_;
} catch (const base::Error&) {
    return false;
}

void KeptFolder::save(const adapters::RunRecord& record) {
    const std::lock_guard lock(mutex_);
    const fs::path draft = draftOf("record"), file = folder_ / adapters::kRunRecordName;
    requireFreeOr(fs::file_type::regular, file);
    if (typeOf(file) == fs::file_type::regular && !holdsOurRecord())
        refuseTakenName(file, "another program has written it");
    base::replaceFile(file, draft, adapters::textOf(record));
    recordStamp_ = base::stampOf(file);
}

void KeptFolder::removeUnlisted(const adapters::RunRecord& record) {
    const std::lock_guard lock(mutex_);
    const std::set<std::string> listed = check::filesListedBy(record);
    std::error_code ignored;
    for (const fs::path file : std::exchange(own_, listed)) {
        const fs::path parent = folder_ / file.parent_path();
        if (listed.contains(file) || (file.has_parent_path() && typeOf(parent) != fs::file_type::directory))
            continue;
        if (typeOf(folder_ / file) == fs::file_type::regular)
            fs::remove(folder_ / file, ignored);
        if (check::seedOfFolder(file.parent_path().native()))
            rmdir(parent.c_str()); // If that was the last.
    }
}

void KeptFolder::removeDraftsOf(const std::string& token) const {
    const fs::path drafts = folder_ / adapters::kRunFilesName;
    if (typeOf(drafts) != fs::file_type::directory)
        return;
    for (const std::string& name : namesIn(drafts))
        if (name.starts_with(token + '-') && name.ends_with(".part"))
            unlink((drafts / name).c_str());
}

void markAsOutdated(const fs::path& folder) try {
    if (typeOf(folder / adapters::kRunRecordName) != fs::file_type::regular || adapters::isRunAlive(folder))
        return;
    if (const std::optional<adapters::RunRecord> record = adapters::readRunRecord(folder))
        adapters::setMark(folder, record->token, adapters::RunMark::Outdated);
} catch (const base::Error&) { // A record that cannot be read passes for nothing anyway.
}

} // namespace dpucheck::live
