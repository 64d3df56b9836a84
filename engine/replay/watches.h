#pragma once

// WRAM words whose accesses mean more than a load or store. Watching the words, not the functions that touch
// them, works under any inlining.

#include "engine/memory/value.h"
#include "engine/ordering/clock.h"

#include <map>
#include <string>
#include <vector>

namespace dpucheck::engine {

struct Core;
struct Tasklet;

struct Watches {
    enum class Kind : std::uint8_t {
        HeapPointer,
        PrintBuffer,
        LockWord, ///< The bits of virtual mutexes.
        Flag,     ///< Volatile: a store releases and a load acquires, as tasklets that poll it intend.
    };
    struct Range {
        Kind kind;
        Address begin, end;
        std::string name;
    };

    std::vector<Range> ranges;
    std::map<Address, Clock> flagClocks; ///< By word.

    const Range* at(Address address) const;
    bool isFlag(Address address) const;
    bool isLockWord(Address address) const;
};

/// For a newly loaded program.
void setWatches(Core& core);
void beforeWatchedLoad(Core& core, Tasklet& tasklet, Address address);
/// `before` is what the whole word held.
void afterWatchedStore(Core& core, Tasklet& tasklet, Pc pc, Address address, const Value& value, std::uint32_t before);

} // namespace dpucheck::engine
