#include "check/trace_follower.h"

#include "adapters/trace/trace_file.h"
#include "base/error.h"

namespace dpucheck::check {

TraceFollower::TraceFollower(Checker& checker, std::filesystem::path file)
    : checker_(checker), file_(std::move(file)) {}

bool TraceFollower::update(const std::stop_token& stop, const Progress& progress) {
    // Opening a named pipe would wait for its writer, and reading it would take the bytes from their reader.
    if (std::error_code error; std::filesystem::is_other(file_.path(), error)) {
        check_.reset();
        failure_ = "only a regular file can be followed; check this one with --oneshot";
        return true;
    }
    const std::uint64_t before = file_.offset();
    if (resume(stop, progress))
        return file_.offset() > before;
    restart(stop, progress);
    return true;
}

rules::Report TraceFollower::report() {
    rules::Report report = check_ ? check_->report() : rules::Report{};
    if (!failure_.empty()) {
        std::erase_if(report.problems,
                      [](const rules::Problem& other) { return other.kind == rules::Problem::Kind::Unfinished; });
        report.problems.push_back({rules::Problem::Kind::Unchecked, file_.path(), failure_});
    }
    return report;
}

bool TraceFollower::resume(const std::stop_token& stop, const Progress& progress) {
    if (!check_ || !failure_.empty())
        return false;
    if (file_.offset() == 0) // The first bytes may be those of a compressed file.
        return file_.readOn([](std::span<const std::byte>) { return false; }) && file_.offset() == 0;
    return file_.readOn([&](std::span<const std::byte> bytes) {
        check_->feed(bytes);
        if (progress)
            progress(file_.offset());
        return !stop.stop_requested();
    });
}

void TraceFollower::restart(const std::stop_token& stop, const Progress& progress) {
    file_.moveTo(0);
    failure_.clear();
    try {
        check_ = checker_.start(file_.path());
        adapters::readTraceFile(file_.path(), false, [&](std::span<const std::byte> bytes, std::uint64_t stored) {
            check_->feed(bytes);
            file_.pass(bytes);
            if (progress)
                progress(stored);
            return !stop.stop_requested();
        });
    } catch (const base::Error& error) {
        failure_ = error.what();
    }
}

} // namespace dpucheck::check
