#pragma once

#include "dpu/chip.h"

#include <string>

namespace dpucheck::engine {

using namespace dpu;

/// About what an entry of a map takes.
constexpr std::size_t kBytesOfEntry = 64;

/// A time in a trace: the index of a record, and its index among the execute records.
struct Moment {
    std::uint64_t record = 0;
    std::uint64_t executeIndex = 0;
};

/// An instruction with the calls that led to it. It means something only until the next program is loaded.
using Site = std::uint32_t;
constexpr Site kNoSite = 0xffffffff;

constexpr Site makeSite(std::uint32_t context, Pc pc) {
    return context * kIramSlots + pc;
}
constexpr Pc pcOf(Site site) {
    return site % kIramSlots;
}
constexpr std::uint32_t contextOf(Site site) {
    return site / kIramSlots;
}

enum class LaunchState : std::uint8_t {
    Idle,       ///< No launch is under way.
    Running,    ///< A trace that ends here stops in mid-run.
    Faulted,    ///< The launch ended in a fault.
    Deadlocked, ///< The launch is proven never to end, as it waits or loops. Further steps of it are skipped.
};

/// An allocator that a project names. The last two functions may be empty.
struct OwnAllocator {
    std::string function;
    unsigned sizeArgument = 1; ///< From 1.
    std::string free, reset;
};

} // namespace dpucheck::engine
