#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>

namespace dpucheck::adapters {

/// Takes the next uncompressed bytes, and how much of the file as stored has been read. Returns whether to go on.
using TraceSink = std::function<bool(std::span<const std::byte> bytes, std::uint64_t stored)>;

/// Streams a plain or compressed file, or with "-" standard input, into `sink`, on the calling thread. With
/// `spareCore` another thread decompresses. Throws Error once all that precedes the damage has been delivered.
void readTraceFile(const std::filesystem::path& file, bool spareCore, const TraceSink& sink);

} // namespace dpucheck::adapters
