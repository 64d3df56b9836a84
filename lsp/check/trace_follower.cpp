#include "check/trace_follower.h"

#include "adapters/trace/trace_file.h"
#include "base/error.h"

#include <fstream>

namespace dpucheck::check {
namespace {

constexpr std::size_t kBlockBytes = std::size_t{64} << 10;
/// About this many blocks are compared: all of a small trace, and an even spread of a large one.
constexpr std::size_t kComparedBlocks = 256;

/// Up to `size` bytes; they are valid until `buffer` changes.
std::string_view readAt(std::istream& stream, std::uint64_t offset, std::size_t size, std::string& buffer) {
    buffer.resize(size);
    stream.clear();
    stream.seekg(static_cast<std::streamoff>(offset));
    return {buffer.data(), static_cast<std::size_t>(stream.read(buffer.data(), std::ssize(buffer)).gcount())};
}

std::size_t hashOf(std::string_view block) {
    return std::hash<std::string_view>()(block);
}

} // namespace

TraceFollower::TraceFollower(Checker& checker, std::filesystem::path file)
    : checker_(checker), file_(std::move(file)) {}

bool TraceFollower::update(const std::stop_token& stop, const Progress& progress) {
    // Opening a named pipe would wait for its writer, and reading it would take the bytes from their reader.
    if (std::error_code error; std::filesystem::is_other(file_, error)) {
        check_.reset();
        failure_ = "only a regular file can be followed; check this one with --oneshot";
        return true;
    }
    std::ifstream stream(file_, std::ios::binary);
    if (!continues(stream)) {
        restart(stop, progress);
        return true;
    }
    const std::uint64_t before = offset_;
    for (std::string buffer; !stop.stop_requested();) {
        const std::string_view bytes = readAt(stream, offset_, kBlockBytes, buffer);
        if (bytes.empty())
            break;
        feed(std::as_bytes(std::span(bytes)));
        if (progress)
            progress(offset_);
    }
    return offset_ > before;
}

rules::Report TraceFollower::report() {
    rules::Report report = check_ ? check_->report() : rules::Report{};
    if (!failure_.empty()) {
        std::erase_if(report.problems,
                      [](const rules::Problem& other) { return other.kind == rules::Problem::Kind::Unfinished; });
        report.problems.push_back({rules::Problem::Kind::Unchecked, file_, failure_});
    }
    return report;
}

bool TraceFollower::continues(std::istream& stream) const {
    if (!check_ || !stream || !failure_.empty())
        return false;
    std::string buffer;
    if (offset_ == 0)
        return readAt(stream, 0, 1, buffer).empty();
    if (readAt(stream, offset_ - tail_.size(), tail_.size(), buffer) != tail_)
        return false;
    const std::size_t stride = blockHashes_.size() / kComparedBlocks + 1;
    for (std::size_t left = blockHashes_.size(); left > 0; left -= std::min(left, stride))
        if (hashOf(readAt(stream, (left - 1) * kBlockBytes, kBlockBytes, buffer)) != blockHashes_[left - 1])
            return false;
    return true;
}

void TraceFollower::restart(const std::stop_token& stop, const Progress& progress) {
    offset_ = 0;
    blockHashes_.clear();
    tail_.clear();
    failure_.clear();
    try {
        check_ = checker_.start(file_);
        adapters::readTraceFile(file_, false, [&](std::span<const std::byte> bytes, std::uint64_t stored) {
            feed(bytes);
            if (progress)
                progress(stored);
            return !stop.stop_requested();
        });
    } catch (const base::Error& error) {
        failure_ = error.what();
    }
}

void TraceFollower::feed(std::span<const std::byte> bytes) {
    check_->feed(bytes);
    offset_ += bytes.size();
    for (std::string_view rest(reinterpret_cast<const char*>(bytes.data()), bytes.size()); !rest.empty();) {
        const std::string_view part = rest.substr(0, kBlockBytes - tail_.size());
        rest.remove_prefix(part.size());
        tail_ += part;
        if (tail_.size() == kBlockBytes) {
            blockHashes_.push_back(hashOf(tail_));
            tail_.clear();
        }
    }
}

} // namespace dpucheck::check
