#include "dpu/runtime/functions.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace dpucheck::dpu {
namespace {

bool startsWithAny(std::string_view name, std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

/// The compiler's integer and floating-point helpers: an operation, then the machine modes it works on.
bool isArithmeticHelper(std::string_view name) {
    if (!startsWithAny(name, {"__mul",  "__div", "__udiv", "__mod", "__umod",  "__add",    "__sub",     "__neg",
                              "__abs",  "__ash", "__lshr", "__cmp", "__ucmp",  "__eq",     "__ne",      "__lt",
                              "__le",   "__gt",  "__ge",   "__fix", "__float", "__extend", "__trunc",   "__unord",
                              "__powi", "__clz", "__ctz",  "__ffs", "__bswap", "__parity", "__popcount"}))
        return false;
    const char last = name.back();
    return (last >= '2' && last <= '4') || name.ends_with("si") || name.ends_with("di") || name.ends_with("sf") ||
           name.ends_with("df");
}

} // namespace

Roles rolesOf(std::string_view function) {
    static const std::unordered_map<std::string_view, Roles> known = {
        {"main", kMain},
        {"mem_alloc", kHeapAlloc},
        {"mem_alloc_nolock", kHeapAlloc},
        {"mem_reset", kHeapOther | kHeapReset},
        {"memcpy", kCopy},
        {"__memcpy_wram_4align", kCopy},
        {"__memset_wram_4align", kFill},
        {"memmove", kMove},
        {"memset", kFill},
        {"strncpy", kFill},
        {"strcpy", kStringCopy},
        {"stpcpy", kStringCopy},
        {"buddy_init", kBuddyInit},
        {"buddy_alloc", kBuddyAlloc},
        {"safe_buddy_alloc", kBuddyAlloc},
        {"buddy_free", kBuddyFree},
        {"safe_buddy_free", kBuddyFree},
        {"buddy_realloc", kBuddyRealloc},
        {"buddy_reset", kBuddyReset},
        {"buddy_sizeofblock", kHeapOther},
        {"fsb_alloc", kPoolCreate},
        {"fsb_get", kPoolGet},
        {"fsb_free", kPoolFree},
        {"__mulsi3", kArithmetic | kMultiply | kWordMultiply},
        {"__muldi3", kArithmetic | kMultiply},
        {"mram_read_unaligned", kUnalignedMram},
        {"mram_write_unaligned", kUnalignedMram | kUnalignedWrite},
        {"process_inputs_each_tasklet", kFifoHelper},
        {"process_inputs_all_tasklets", kFifoHelper},
        {"barrier_wait", kBarrier},
        {"sem_take", kSemaphoreTake},
        {"sem_give", kSemaphoreGive},
        {"handshake_notify", kHandshake},
        {"handshake_wait_for", kHandshake | kHandshakeWait},
        {"vmutex_lock", kVirtualLock},
        {"vmutex_unlock", kVirtualUnlock},
        {"mutex_lock", kMutex},
        {"mutex_trylock", kMutex},
        {"mutex_unlock", kMutex},
        {"printf", kPrint},
        {"puts", kPrint},
        {"putchar", kPrint},
    };
    if (const auto found = known.find(function); found != known.end())
        return found->second;
    if (startsWithAny(function, {"__memcpy_m", "__memcpy_wm", "__memmove_m", "__memset_mram", "__mram_"}))
        return kUnalignedMram;
    if (startsWithAny(function, {"seqread", "__seqread"}))
        return kSequentialRead;
    if (function.starts_with("__dpu_sync_"))
        return kAtomic;
    if (!isArithmeticHelper(function))
        return 0;
    if (!startsWithAny(function, {"__div", "__udiv", "__mod", "__umod"}) || function.ends_with("f3"))
        return kArithmetic;
    const bool isWide = function.ends_with("64") || function.ends_with("di3") || function.ends_with("di4");
    return kArithmetic | (isWide ? kWideDivide : kDivide);
}

bool isDmaName(std::string_view function) {
    return function == "mram_read" || function == "mram_write";
}

bool isSdkHeader(std::string_view path) {
    return path.find("/upmem/include/") != std::string_view::npos;
}

bool isRuntimeName(std::string_view function) {
    // clang-format off
    static const std::unordered_set<std::string_view> others = {
        "__bootstrap", "me", "halt", "check_stack",
        "mutex_pool_lock", "mutex_pool_unlock", "perfcounter_get", "perfcounter_config", "memchr",
        "memcmp", "stpncpy", "strcat", "strchr", "strcmp",
        "strcspn", "strdup", "strerror", "strlen", "strlwr", "strncat", "strncmp", "strndup", "strnlen",
        "strpbrk", "strrchr", "strrev", "strsep", "strspn", "strstr", "strtok_r", "strupr", "atoi", "atol", "abort",
        "exit", "mcount", "ret_mcount",
    };
    // clang-format on
    return (rolesOf(function) & ~kMain) != 0 || isDmaName(function) || others.contains(function);
}

} // namespace dpucheck::dpu
