#include "check/trace_follower.h"

#include "base/error.h"
#include "check/problems.h"

namespace dpucheck::check {

TraceFollower::TraceFollower(Checker& checker, std::filesystem::path file)
    : checker_(checker), file_(std::move(file)) {}

bool TraceFollower::update(const std::stop_token& stop, const Progress& progress) {
    // Opening a named pipe would wait for its writer, and reading it would take the bytes from their reader.
    const std::optional<base::FileStamp> stamp = base::stampOf(file_.path());
    if (stamp && !stamp->isRegular) {
        check_.reset();
        failure_ = "only a regular file can be followed; check this one on the command line";
        return true;
    }
    const std::uint64_t before = file_.offset();
    const bool isUnchanged = std::exchange(stamp_, stamp) == stamp;
    if (!isCompressed_ && readOnPlain(stop, progress))
        return file_.offset() > before;
    try {
        if (!isCompressed_ || !isUnchanged)
            restart();
        return isCompressed_ ? readOnCompressed(stop, progress) : readOnPlain(stop, progress);
    } catch (const std::exception& error) {
        failure_ = base::messageOf(error);
        stream_.reset();
        return true;
    }
}

rules::Report TraceFollower::report() {
    rules::Report report = check_ ? check_->report() : rules::Report{};
    if (!failure_.empty()) {
        std::erase_if(report.problems,
                      [](const rules::Problem& other) { return other.kind == rules::Problem::Kind::Unfinished; });
        report.problems.push_back(problem::unusableTrace(checker_.project().display(absolute(file_.path())), failure_));
    }
    return report;
}

bool TraceFollower::readOnPlain(const std::stop_token& stop, const Progress& progress) {
    if (!check_ || !failure_.empty() || std::exchange(isTooShortToTell_, false))
        return false;
    const bool continues = file_.readOn([&](std::span<const std::byte> bytes) {
        check_->feed(bytes);
        if (progress)
            progress(file_.offset());
        return !stop.stop_requested();
    });
    isTooShortToTell_ = file_.offset() < adapters::Decompressor::kMagicBytes;
    return continues;
}

bool TraceFollower::readOnCompressed(const std::stop_token& stop, const Progress& progress) {
    const bool hasMore = stream_.has_value();
    while (stream_ && !stop.stop_requested()) {
        const std::span<const std::byte> bytes = stream_->next();
        check_->feed(bytes);
        if (progress)
            progress(stream_->stored());
        if (bytes.empty())
            stream_.reset();
    }
    return hasMore;
}

void TraceFollower::restart() {
    file_.moveTo(0);
    failure_.clear();
    isCompressed_ = isTooShortToTell_ = false;
    check_ = checker_.start(file_.path());
    stream_.emplace(file_.path(), [this](adapters::HostNote note) { check_->note(std::move(note)); });
    isCompressed_ = stream_->isCompressed();
    if (!isCompressed_)
        stream_.reset();
}

} // namespace dpucheck::check
