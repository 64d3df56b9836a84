#pragma once

// What the DPU runtime calls its parts. functions.h says what its functions do.

#include <array>
#include <string_view>

namespace dpucheck::dpu::name {

// Symbols of an executable.
constexpr std::string_view kMain = "main";
constexpr std::string_view kBootstrap = "__bootstrap";
constexpr std::string_view kExit = "__sys_end";
constexpr std::string_view kNullSlot = "__sys_null_pointer";
constexpr std::string_view kStackTable = "__sys_thread_stack_table_ptr";
constexpr std::string_view kHeapPointer = "__sys_heap_pointer";
constexpr std::string_view kHeapStart = "__sys_heap_pointer_reset";
constexpr std::string_view kMramHeapStart = "__sys_used_mram_end";
constexpr std::string_view kAlloc = "mem_alloc";
constexpr std::string_view kUnlockedAlloc = "mem_alloc_nolock";
constexpr std::string_view kCacheBuffer = "__sw_cache_buffer";
constexpr std::string_view kUnalignedBuffer = "__mram_unaligned_access_buffer";
constexpr std::string_view kLog = "__stdout_buffer";
constexpr std::string_view kLogState = "__stdout_buffer_state";
constexpr std::string_view kLogCache = "__stdout_cache_buffer";
constexpr std::string_view kLogLock = "__stdout_buffer_lock";
constexpr std::string_view kClockRate = "CLOCKS_PER_SEC";
constexpr std::string_view kProfiler = "mcount";
constexpr std::string_view kTasklets = "NR_TASKLETS";
constexpr std::string_view kThreads = "DPU_NR_THREADS";
constexpr std::string_view kIramSize = "DPU_IRAM_SIZE";
constexpr std::string_view kWramSize = "DPU_WRAM_SIZE";

// The starts of others.
constexpr std::string_view kStackPrefix = "__sys_stack_thread_";
constexpr std::string_view kStackSizePrefix = "STACK_SIZE_TASKLET_";
constexpr std::string_view kLockPrefix = "__atomic_bit_";
constexpr std::string_view kLogPrefix = "__stdout_";
constexpr std::string_view kVirtualPrefix = "vmutex_";
constexpr std::string_view kGuardPrefix = "hw_mutexes_";
constexpr std::string_view kMutexPrefix = "mutex_";
constexpr std::string_view kBarrierPrefix = "barrier_";
constexpr std::string_view kSemaphorePrefix = "semaphore_";

constexpr std::string_view kHostSection = ".data.__sys_host";
constexpr std::string_view kCacheSection = ".data.sw_cache";

/// Whether a lock, named without `kLockPrefix`, is that of a barrier, a semaphore or the handshakes. `rest` is then
/// what the user calls it.
constexpr bool isWaitingLock(std::string_view name, std::string_view& rest) {
    for (const std::string_view prefix : {kBarrierPrefix, kSemaphorePrefix})
        if (name.starts_with(prefix)) {
            rest = name.substr(prefix.size());
            return true;
        }
    return name == "__handshake";
}
/// Whether it is that of printf or an allocator.
constexpr bool isPrivateLock(std::string_view name) {
    return name == kLogLock || name == "__heap_pointer" || name == "__buddy_lock" || name == "__fsb_lock";
}

// Macros of the SDK's headers.
constexpr std::string_view kMramHeap = "DPU_MRAM_HEAP_POINTER";
constexpr std::string_view kMramPointer = "__mram_ptr";
constexpr std::string_view kMutexType = "mutex_id_t";
constexpr std::string_view kDmaAligned = "__dma_aligned";
/// What may stand in a declaration, and means nothing to a C parser.
constexpr auto kQualifiers = std::to_array<std::string_view>(
    {"__mram_ptr", "__mram", "__mram_noinit", "__mram_keep", "__mram_noinit_keep", "__host", "__dma_aligned", "__keep",
     "__used", "__weak", "__noinline", "__atomic_bit", "__NO_RETURN", "__aligned", "__section", "__lower_data",
     "_Pragma"});
constexpr auto kTakeArguments = std::to_array<std::string_view>({"__aligned", "__section", "__lower_data", "_Pragma"});

} // namespace dpucheck::dpu::name
