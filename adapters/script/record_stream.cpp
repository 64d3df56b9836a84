#include "adapters/script/record_stream.h"

namespace dpucheck::adapters {
namespace {

bool holdsScript(const std::filesystem::path& file, TraceStream& stream) {
    std::error_code ignored;
    return stream.isCompressed() && file != "-" && is_regular_file(file, ignored) &&
           base::textOfBytes(stream.peek()).starts_with(kScriptMark);
}

} // namespace

bool isScript(const std::filesystem::path& file) {
    TraceStream stream(file);
    return holdsScript(file, stream);
}

RecordStream::RecordStream(const std::filesystem::path& file, const RepeatedTrace::NoteTaker& take)
    : file_(file), plain_(std::make_unique<TraceStream>(file)) {
    if (!holdsScript(file, *plain_)) {
        readHostNotes(file, [&](HostNote note, StoredData /*data*/) { take(std::move(note)); });
        return;
    }
    plain_.reset();
    repeated_ = std::make_unique<RepeatedTrace>(file, take);
}

void RecordStream::readAll(bool spareCore, const TraceSink& sink) {
    // A thread that waits on a pipe could not be stopped.
    if (std::error_code ignored; plain_)
        return readTraceStream(*plain_, spareCore && file_ != "-" && is_regular_file(file_, ignored), sink);
    for (std::span<const std::byte> bytes = next(); !bytes.empty() && sink(bytes, stored());)
        bytes = next();
}

} // namespace dpucheck::adapters
