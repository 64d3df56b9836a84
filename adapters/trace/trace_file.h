#pragma once

#include "adapters/trace/trace_stream.h"

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>

namespace dpucheck::adapters {

/// Takes the next uncompressed bytes, and how much of the file as stored has been read. Returns whether to go on.
using TraceSink = std::function<bool(std::span<const std::byte> bytes, std::uint64_t stored)>;

/// Streams a plain or compressed file into `sink`. Throws Error once all that precedes the damage has been delivered.
void readTraceFile(const std::filesystem::path& file, const TraceSink& sink);
/// Likewise. With `spareCore` another thread decompresses; `sink` stays on the calling one.
void readTraceStream(TraceStream& stream, bool spareCore, const TraceSink& sink);

} // namespace dpucheck::adapters
