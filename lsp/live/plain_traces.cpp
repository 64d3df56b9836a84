#include "live/plain_traces.h"

#include "adapters/trace/trace_file.h"
#include "base/error.h"
#include "live/alarm.h"

#include <fstream>

namespace dpucheck::live {
namespace {

/// More than the simulator writes between two looks, and little enough not to delay a timeout.
constexpr std::streamsize kBytesPerLook = std::streamsize{4} * 1024 * 1024;

} // namespace

bool PlainTraces::wantStop() {
    std::vector<char> buffer;
    for (const std::filesystem::path& file : folder_.plainFiles()) {
        std::error_code ignored;
        if (const auto known = followed_.find(file);
            known != followed_.end() && std::cmp_less(std::filesystem::file_size(file, ignored), known->second.offset))
            followed_.erase(known);
        Followed& followed = followed_.try_emplace(file, Followed{{checker_, nullptr, file.filename()}}).first->second;
        buffer.resize(kBytesPerLook);
        std::ifstream stream(file, std::ios::binary);
        const std::streamsize size = stream.seekg(followed.offset).read(buffer.data(), kBytesPerLook).gcount();
        followed.offset += size;
        followed.trace.feed(std::as_bytes(std::span(buffer).first(size)));
        stoppedHost_ |= followed.trace.endsRun();
    }
    return stoppedHost_;
}

bool PlainTraces::finish(RunTally& tally, KeptTraces* kept) {
    followed_.clear();
    bool whole = true;
    const int earlierSignal = RunAlarm::interruption();
    for (const std::filesystem::path& file : folder_.plainFiles()) {
        LiveTrace trace(checker_, whole ? kept : nullptr, file.filename());
        try {
            trace.feed({}); // An empty file is a trace that could not be written.
            adapters::readTraceFile(file, false, [&](std::span<const std::byte> bytes, std::uint64_t) {
                trace.feed(bytes);
                return RunAlarm::interruption() == earlierSignal;
            });
        } catch (const base::Error& error) {
            tally.report.problems.push_back({.file = file.filename(), .message = error.what()});
            whole = false;
        }
        trace.addTo(tally);
    }
    if (stoppedHost_ && !tally.spinning && !tally.overLimit)
        tally.report.problems.push_back({.message = "the host rewrote a trace as it was being stopped; run it again"});
    return whole;
}

} // namespace dpucheck::live
