#include "adapters/trace/trace_file.h"

#include "adapters/trace/trace_stream.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

namespace dpucheck::adapters {
namespace {

/// Decompresses a few blocks ahead, on a thread of its own.
class ReadAhead {
public:
    struct Block {
        std::vector<std::byte> bytes; ///< Empty at the end.
        std::uint64_t stored = 0;
        std::exception_ptr error;
    };

    explicit ReadAhead(TraceStream& stream)
        : thread_([this, &stream](const std::stop_token& stop) { fill(stream, stop); }) {}

    Block take() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return !blocks_.empty(); });
        Block block = std::move(blocks_.front());
        blocks_.pop_front();
        changed_.notify_all();
        if (block.error)
            std::rethrow_exception(block.error);
        return block;
    }

private:
    static constexpr std::size_t kBlocksAhead = 16;

    void fill(TraceStream& stream, const std::stop_token& stop) {
        for (bool last = false; !last && !stop.stop_requested();) {
            Block block;
            try {
                const std::span<const std::byte> bytes = stream.next();
                block.bytes.assign(bytes.begin(), bytes.end());
                block.stored = stream.stored();
            } catch (...) {
                block.error = std::current_exception();
            }
            last = block.bytes.empty();
            std::unique_lock lock(mutex_);
            changed_.wait(lock, stop, [&] { return blocks_.size() < kBlocksAhead; });
            blocks_.push_back(std::move(block));
            changed_.notify_all();
        }
    }

    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::deque<Block> blocks_;
    std::jthread thread_; ///< Last, so that it ends first.
};

} // namespace

void readTraceFile(const std::filesystem::path& file, bool spareCore, const TraceSink& sink) {
    TraceStream stream(file);
    // A thread that waits on a pipe could not be stopped.
    std::error_code ignored;
    std::optional<ReadAhead> ahead;
    try {
        if (spareCore && stream.isCompressed() && file != "-" && std::filesystem::is_regular_file(file, ignored))
            ahead.emplace(stream);
    } catch (const std::system_error&) { // There is no thread to spare after all.
    }
    if (ahead) {
        for (ReadAhead::Block block = ahead->take(); !block.bytes.empty() && sink(block.bytes, block.stored);)
            block = ahead->take();
        return;
    }
    for (std::span<const std::byte> bytes = stream.next(); !bytes.empty() && sink(bytes, stream.stored());)
        bytes = stream.next();
}

} // namespace dpucheck::adapters
