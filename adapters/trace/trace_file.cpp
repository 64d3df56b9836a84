#include "adapters/trace/trace_file.h"

#include "base/error.h"
#include "base/text.h"
#include "engine/basics.h"

#include <archive.h>
#include <condition_variable>
#include <deque>
#include <fcntl.h>
#include <mutex>
#include <thread>
#include <unistd.h>
#include <vector>

namespace dpucheck::adapters {
namespace {

constexpr std::size_t kBlockBytes = 128 * 1024;

class Stream {
public:
    explicit Stream(const std::filesystem::path& file) : archive_(archive_read_new(), archive_read_free) {
        if (file != "-") {
            owned_.number = open(file.c_str(), O_RDONLY | O_CLOEXEC);
            if (owned_.number < 0)
                throw base::Error(base::concat("cannot open the trace: ", std::generic_category().message(errno)));
        }
        archive* reader = archive_.get();
        archive_read_support_filter_xz(reader);
        archive_read_support_filter_gzip(reader);
        archive_read_support_filter_zstd(reader);
        archive_read_support_format_raw(reader);
        archive_read_support_format_empty(reader);
        if (archive_read_open_fd(reader, file == "-" ? STDIN_FILENO : owned_.number, kBlockBytes) != ARCHIVE_OK)
            fail();
        archive_entry* entry = nullptr;
        const int status = archive_read_next_header(reader, &entry);
        if (status < ARCHIVE_OK)
            fail();
        ended_ = status == ARCHIVE_EOF;
    }

    bool compressed() const { return archive_filter_code(archive_.get(), 0) != ARCHIVE_FILTER_NONE; }
    std::uint64_t stored() const { return archive_filter_bytes(archive_.get(), -1); }

    /// Empty at the end. The bytes are valid until the next call.
    std::span<const std::byte> next() {
        const void* bytes = nullptr;
        std::size_t size = 0;
        la_int64_t offset = 0;
        while (!ended_ && size == 0) {
            const int status = archive_read_data_block(archive_.get(), &bytes, &size, &offset);
            if (status < ARCHIVE_OK)
                fail();
            ended_ = status == ARCHIVE_EOF;
        }
        return {static_cast<const std::byte*>(bytes), size};
    }

private:
    struct Descriptor {
        int number = -1;
        ~Descriptor() {
            if (number >= 0)
                close(number);
        }
    };

    [[noreturn]] void fail() const {
        const char* cause = archive_error_string(archive_.get());
        throw base::Error(base::concat("the file is damaged or cut short (",
                                       cause ? cause : "it cannot be decompressed",
                                       "); copy or record the trace again"));
    }

    Descriptor owned_;
    std::unique_ptr<archive, int (*)(archive*)> archive_;
    bool ended_ = false;
};

/// Decompresses a few blocks ahead, on a thread of its own.
class ReadAhead {
public:
    struct Block {
        std::vector<std::byte> bytes; ///< Empty at the end.
        std::uint64_t stored = 0;
        std::exception_ptr error;
    };

    explicit ReadAhead(Stream& stream)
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

    void fill(Stream& stream, const std::stop_token& stop) {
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
    Stream stream(file);
    // A thread that waits on a pipe could not be stopped.
    std::error_code ignored;
    if (spareCore && stream.compressed() && file != "-" && std::filesystem::is_regular_file(file, ignored)) {
        ReadAhead ahead(stream);
        for (ReadAhead::Block block = ahead.take(); !block.bytes.empty() && sink(block.bytes, block.stored);)
            block = ahead.take();
        return;
    }
    for (std::span<const std::byte> bytes = stream.next(); !bytes.empty() && sink(bytes, stream.stored());)
        bytes = stream.next();
}

} // namespace dpucheck::adapters
