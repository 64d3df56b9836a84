#pragma once

#include <cstdint>
#include <string_view>

namespace dpucheck::engine {

/// What a function of the DPU runtime does, where the replay has to know. A set of these is a `Roles`.
enum Role : std::uint32_t {
    kMain = 1 << 0,
    kHeapAlloc = 1 << 1,
    kHeapOther = 1 << 2,
    kBuddyInit = 1 << 3,
    kBuddyAlloc = 1 << 4,
    kBuddyFree = 1 << 5,
    kBuddyRealloc = 1 << 6,
    kBuddyReset = 1 << 7,
    kPoolCreate = 1 << 8,
    kPoolGet = 1 << 9,
    kPoolFree = 1 << 10,
    kArithmetic = 1 << 11, ///< Stands in for an operator: its result depends on its arguments alone.
    kMultiply = 1 << 12,
    kUnalignedMram = 1 << 13, ///< Relies on the address bits that a DMA drops.
    kSequentialRead = 1 << 14,
    kBarrier = 1 << 15,
    kSemaphoreTake = 1 << 16,
    kSemaphoreGive = 1 << 17,
    kHandshake = 1 << 18,
    kVirtualLock = 1 << 19,
    kVirtualUnlock = 1 << 20,
    kPrint = 1 << 21,
    kMutex = 1 << 22,
    kWordMultiply = 1 << 23,  ///< With kMultiply: its factors have 32 bits, not 64.
    kHandshakeWait = 1 << 24, ///< With kHandshake: its argument is the tasklet that is waited for.
};
using Roles = std::uint32_t;

constexpr Roles kAllocatorRoles = kHeapAlloc | kHeapOther | kBuddyInit | kBuddyAlloc | kBuddyFree | kBuddyRealloc |
                                  kBuddyReset | kPoolCreate | kPoolGet | kPoolFree;
constexpr Roles kWaitingRoles = kBarrier | kSemaphoreTake | kSemaphoreGive | kHandshake;

/// The roles of the runtime function with this name.
Roles rolesOf(std::string_view function);

/// Whether this is the name of `mram_read` or `mram_write`, whoever defines them.
bool isDmaName(std::string_view function);
bool isSdkHeader(std::string_view path);

/// Whether the DPU runtime or its headers have a function of this name.
bool isRuntimeName(std::string_view function);

} // namespace dpucheck::engine
