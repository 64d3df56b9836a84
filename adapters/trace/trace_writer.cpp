#include "adapters/trace/trace_writer.h"

#include "base/error.h"
#include "base/text.h"
#include "engine/basics.h"

#include <archive.h>
#include <archive_entry.h>
#include <cstdio>
#include <utility>

namespace dpucheck::adapters {

TraceWriter::TraceWriter(std::filesystem::path file, std::string name)
    : file_(std::move(file)), name_(std::move(name)), archive_(archive_write_new(), archive_write_free) {
    const auto deliver = [](archive*, void* self, const void* bytes, std::size_t size) -> la_ssize_t {
        const bool written = static_cast<TraceWriter*>(self)->append({static_cast<const char*>(bytes), size});
        return written ? static_cast<la_ssize_t>(size) : -1;
    };
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(), archive_entry_free);
    archive_entry_set_filetype(entry.get(), AE_IFREG);
    archive* writer = archive_.get();
    // The lowest level needs the least time and memory, of which each DPU takes its own.
    require(archive_write_add_filter_zstd(writer) == ARCHIVE_OK &&
            archive_write_set_filter_option(writer, "zstd", "compression-level", "1") == ARCHIVE_OK &&
            archive_write_set_format_raw(writer) == ARCHIVE_OK &&
            archive_write_set_bytes_per_block(writer, 0) == ARCHIVE_OK &&
            archive_write_open(writer, this, nullptr, deliver, nullptr) == ARCHIVE_OK &&
            archive_write_header(writer, entry.get()) == ARCHIVE_OK);
}

TraceWriter::~TraceWriter() {
    abandoned_ = true; // Freeing the archive flushes it.
    archive_.reset();
}

void TraceWriter::write(std::span<const std::byte> bytes) {
    require(bytes.empty() || archive_write_data(archive_.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
}

void TraceWriter::finish() {
    require(archive_write_close(archive_.get()) == ARCHIVE_OK);
}

bool TraceWriter::append(std::span<const char> bytes) {
    if (abandoned_)
        return true;
    std::FILE* stream = std::fopen(file_.c_str(), std::exchange(created_, true) ? "abe" : "wbe");
    if (!stream || std::fwrite(bytes.data(), 1, bytes.size(), stream) != bytes.size())
        cause_ = errno;
    if (stream && std::fclose(stream) != 0)
        cause_ = errno;
    return cause_ == 0;
}

void TraceWriter::require(bool success) const {
    if (success && cause_ == 0)
        return;
    const char* detail = archive_error_string(archive_.get());
    const std::string cause = cause_ != 0 ? std::generic_category().message(cause_) : detail ? detail : "zstd failed";
    throw base::Error(
        base::concat(name_, ": cannot write the trace: ", cause, "; make room, or keep the traces elsewhere"));
}

} // namespace dpucheck::adapters
