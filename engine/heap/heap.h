#pragma once

// The three allocators, followed at the entry and return of their functions.

#include "engine/events.h"
#include "engine/memory/value.h"
#include "engine/ordering/clock.h"

#include <map>

namespace dpucheck::engine {

struct Core;
struct CallFrame;
struct Tasklet;

struct Heap {
    struct Extent {
        Address end;
        Tag tag;
    };
    /// By address. A dead block stays until its bytes are handed out again.
    using Blocks = std::map<Address, Extent>;

    Address top = 0; ///< `__sys_heap_pointer`.
    Address launchPeak = 0;
    Blocks blocks;                          ///< Of `mem_alloc`.
    Blocks pieces;                          ///< Buddy and fixed-size blocks, which lie inside those.
    std::map<Address, std::uint32_t> pools; ///< The block size of each fixed-size allocator.
    std::map<Address, Clock> freedAt;       ///< A free is ordered before the block's reuse.
};

/// The tasklet's top frame has an allocator's role, and has just been entered.
void enterAllocator(Core& core, Tasklet& tasklet);
void leaveAllocator(Core& core, Tasklet& tasklet, const CallFrame& frame);
/// Lowering the top frees every block above it.
void moveHeapTop(Core& core, Site site, Address top);
/// The tasklet faults: emits a failed allocation if it is inside `mem_alloc`.
void reportFailedAllocation(Core& core, Tasklet& tasklet);

Object heapObjectAt(const Core& core, Address address);
/// 0 if no block holds the address.
Tag blockAt(const Heap::Blocks& blocks, Address address);

} // namespace dpucheck::engine
