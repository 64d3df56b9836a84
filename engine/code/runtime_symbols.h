#pragma once

#include "dpu/runtime/functions.h"
#include "engine/program/program.h"

namespace dpucheck::engine {

enum class LockKind : std::uint8_t {
    Other,
    Mutex,
    Virtual,
    Waiting, ///< Of a barrier, semaphore or handshake.
    Private, ///< Of printf or an allocator. It orders tasklets only by accident, so it makes no edge.
    Guard,   ///< Shared by several virtual mutexes; likewise.
};

/// WRAM words whose accesses mean more than a load or store. Watching the words, not the functions that touch them,
/// works under any inlining.
struct Watch {
    enum class Kind : std::uint8_t {
        HeapPointer,
        PrintBuffer,
        LockWord, ///< The bits of virtual mutexes.
        Flag,     ///< Volatile: a store releases and a load acquires.
    };

    Kind kind;
    Address begin, end;
    std::string name; ///< Of the virtual mutexes.
};

/// What the symbols of one program mean to the DPU runtime.
class RuntimeSymbols {
public:
    /// Under the name that the user gave it.
    struct NamedLock : Program::LockSymbol {
        LockKind kind = LockKind::Other;
    };

    explicit RuntimeSymbols(const Program& program);

    Site mainEntry() const { return mainEntry_; }
    const std::vector<NamedLock>& locks() const { return locks_; }
    const std::vector<Watch>& watches() const { return watches_; }
    const Watch* watchAt(Address address) const;
    bool isWatched(Address address, Watch::Kind kind) const;
    std::optional<Address> heapPointer() const { return heapPointer_; }
    /// Whether a function with the role kHeapAlloc is the one in which a block is born.
    bool makesBlocks(const Function& function) const;
    /// Whether it is one of the runtime's variables that follow the null slot.
    bool liesNearNull(const Global* global) const;
    /// Whether the runtime rounds unaligned DMAs through it.
    bool isUnalignedBuffer(const Global* global) const;

private:
    Site mainEntry_ = 0;
    std::vector<NamedLock> locks_;
    std::vector<Watch> watches_;
    std::optional<Address> heapPointer_;
    bool hasUnlockedAlloc_ = false;
    std::vector<const Global*> nearNull_;
    std::vector<const Global*> unalignedBuffers_;
};

} // namespace dpucheck::engine
