#include "adapters/trace/trace_file.h"

#include "base/error.h"
#include "base/read_ahead.h"

#include <optional>

namespace dpucheck::adapters {
namespace {

struct StoredBlock {
    std::vector<std::byte> bytes; ///< Empty at the end.
    std::uint64_t stored = 0;
};

void readWith(base::ReadAhead<StoredBlock>& ahead, TraceStream& stream, const TraceSink& sink) {
    constexpr std::size_t kBlocksAhead = 16;
    // After an error the stream may not be read again, so the flag is cleared only once a read has returned.
    const auto read = [&stream, isOver = std::make_shared<bool>()] {
        if (std::exchange(*isOver, true))
            return StoredBlock();
        const std::span<const std::byte> bytes = stream.next();
        *isOver = bytes.empty();
        return StoredBlock{{bytes.begin(), bytes.end()}, stream.stored()};
    };
    for (bool goesOn = true; goesOn;) {
        while (ahead.pending() < kBlocksAhead)
            ahead.request(read);
        const StoredBlock block = ahead.take();
        goesOn = !block.bytes.empty() && sink(block.bytes, block.stored);
    }
}

} // namespace

void readTraceFile(const std::filesystem::path& file, const TraceSink& sink) {
    TraceStream stream(file);
    readTraceStream(stream, false, sink);
}

void readTraceStream(TraceStream& stream, bool spareCore, const TraceSink& sink) {
    std::optional<base::ReadAhead<StoredBlock>> ahead;
    try {
        if (spareCore && stream.isCompressed())
            ahead.emplace();
    } catch (const base::Error&) { // There is no thread to spare after all.
    }
    if (ahead)
        return readWith(*ahead, stream, sink);
    for (std::span<const std::byte> bytes = stream.next(); !bytes.empty() && sink(bytes, stream.stored());)
        bytes = stream.next();
}

} // namespace dpucheck::adapters
