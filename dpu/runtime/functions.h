#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace dpucheck::dpu {

/// What a function of the DPU runtime does, where the replay has to know. A set of these is a `Roles`.
enum Role : std::uint64_t {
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
    kHeapReset = 1 << 25,     ///< With kHeapOther.
    kDivide = 1 << 26,        ///< Of integers, with the divisor in r1.
    kWideDivide = 1 << 27,    ///< Likewise in r2 and r3.
    kCopy = 1 << 28,          ///< Its two sides must not overlap.
    kMove = 1 << 29,
    kFill = 1 << 30, ///< It writes as many bytes as its third argument says, and may read fewer.
    kStringCopy = 1ULL << 31,
    kAtomic = 1ULL << 35,         ///< A `__sync` built-in, on the variable that r0 points to.
    kFifoHelper = 1ULL << 36,     ///< It looks at a FIFO's pointers before it takes their lock, and again after.
    kUnalignedWrite = 1ULL << 37, ///< With kUnalignedMram: it should write as many bytes as its third argument says.
    // Of the functions that a project names:
    kOwnAlloc = 1ULL << 32,
    kOwnFree = 1ULL << 33,
    kOwnReset = 1ULL << 34,
};
using Roles = std::uint64_t;

constexpr Roles kAllocatorRoles = kHeapAlloc | kHeapOther | kBuddyInit | kBuddyAlloc | kBuddyFree | kBuddyRealloc |
                                  kBuddyReset | kPoolCreate | kPoolGet | kPoolFree;
constexpr Roles kWaitingRoles = kBarrier | kSemaphoreTake | kSemaphoreGive | kHandshake;

constexpr Roles kCopyingRoles = kCopy | kMove | kFill | kStringCopy;
constexpr Roles kOwnAllocatorRoles = kOwnAlloc | kOwnFree | kOwnReset;

/// The roles of the runtime function with this name.
Roles rolesOf(std::string_view function);

/// Whether this is the name of `mram_read` or `mram_write`, whoever defines them.
bool isDmaName(std::string_view function);
bool isSdkHeader(std::string_view path);

/// Whether the DPU runtime or its headers have a function of this name.
bool isRuntimeName(std::string_view function);

} // namespace dpucheck::dpu
