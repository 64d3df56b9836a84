#pragma once

#include <cstdint>
#include <span>

namespace dpucheck::adapters {

/// For a Stretch. It finds a repeat that has gone astray, and takes a fraction of the time of a hash.
std::uint64_t checksumOfRecords(std::span<const std::byte> records);

} // namespace dpucheck::adapters
