#pragma once

#include "adapters/script/repeated_trace.h"
#include "adapters/trace/trace_file.h"

namespace dpucheck::adapters {

/// Whether the file holds a script. Throws Error.
bool isScript(const std::filesystem::path& file);

/// The records of a DPU and the notes on its host, whether the file is a trace or a script. Throws Error.
class RecordStream {
public:
    /// `take` has each note before the records that follow it.
    RecordStream(const std::filesystem::path& file, const RepeatedTrace::NoteTaker& take);

    bool isCompressed() const { return !plain_ || plain_->isCompressed(); }
    /// These two are as on TraceStream.
    std::uint64_t stored() const { return plain_ ? plain_->stored() : repeated_->stored(); }
    std::span<const std::byte> next() { return plain_ ? plain_->next() : repeated_->next(); }
    /// As `readTraceFile`.
    void readAll(bool spareCore, const TraceSink& sink);

private:
    std::filesystem::path file_;
    std::unique_ptr<TraceStream> plain_;
    std::unique_ptr<RepeatedTrace> repeated_;
};

} // namespace dpucheck::adapters
