#pragma once

#include "engine/calls/call_stacks.h"
#include "engine/code/iram.h"
#include "engine/definedness/arithmetic_helpers.h"
#include "engine/definedness/origins.h"
#include "engine/heap/heap.h"
#include "engine/heap/own_heaps.h"
#include "engine/host/ledger.h"
#include "engine/inspect/history.h"
#include "engine/inspect/verifier.h"
#include "engine/loops/loop_probe.h"
#include "engine/machine.h"
#include "engine/memory/contents.h"
#include "engine/memory/memory_map.h"
#include "engine/ordering/barriers.h"
#include "engine/ordering/fetches.h"
#include "engine/ordering/flags.h"
#include "engine/ordering/held_races.h"
#include "engine/ordering/lock_orders.h"
#include "engine/pointers/parts.h"
#include "engine/pointers/stored_pointers.h"
#include "engine/pointers/verdicts.h"
#include "engine/polls/looks.h"
#include "engine/polls/torn_reads.h"
#include "engine/polls/versions.h"
#include "engine/state/activities.h"
#include "engine/state/counters.h"
#include "engine/state/host_exchange.h"
#include "engine/state/scheduler.h"

namespace dpucheck::engine {

/// All that a replay knows of one DPU, between two records. It is a plain value: each part keeps its own state and its
/// own resets, emits no event, and points at nothing but the program and its code, which never change.
struct MachineState {
    MachineState(const Chip& sizes, const ReplayOptions& options);

    void load(std::shared_ptr<const Code> loaded);
    /// All that went before is ordered before the launch. No tasklet runs yet.
    void startLaunch();
    void boot(Tasklet& tasklet);
    /// No tasklet runs before the next launch, so what only a launch needs can make room for another DPU's.
    void rest();
    /// Tasklet::tick, which starts all clocks afresh before one would overflow.
    void tick(Tasklet& tasklet) {
        tasklet.tick();
        if (tasklet.epoch >= kLastEpoch) [[unlikely]] {
            wram.forgetOrdering();
            forgetOrdering();
        }
    }

    /// About how many bytes a copy takes.
    std::size_t footprint() const;
    const Program& program() const { return code->program(); }
    std::span<Tasklet> threads() { return {tasklets.data(), chip.threads}; }
    std::span<const Tasklet> threads() const { return {tasklets.data(), chip.threads}; }
    /// The tasklet of a step. Throws Error if the chip lacks it.
    Tasklet& executing(std::uint32_t thread);

    Tasklets tasklets;
    Chip chip;
    std::shared_ptr<const Code> code; ///< Null until a program is loaded.
    std::uint64_t steps = 0;          ///< The execute records so far, of any code.
    Activities activities;
    Iram iram;
    Scheduler scheduler;
    Contexts contexts;
    CallStacks stacks;
    ObjectTable objects;
    Verdicts verdicts;
    Parts parts;
    StoredPointers storedPointers;
    Wram wram;
    Mram mram;
    Origins origins;
    ArithmeticHelpers arithmetic;
    Heap heap;
    OwnHeaps ownHeaps;
    Locks locks;
    LockOrders lockOrders;
    Barriers barriers;
    Flags flags;
    Looks looks;
    Versions versions;
    TornReads tornReads;
    Races races;
    HeldRaces heldRaces;
    Fetches fetches;
    Counters counters;
    HostExchange host;
    SharedStack hostCall; ///< The latest; null if the host's calls are not known.
    Ledger ledger;
    LoopProbe loops;
    std::optional<Contents> contents;
    std::optional<Verifier> verifier;
    std::optional<History> history;

private:
    /// Orders all that has happened outside WRAM before all that follows.
    void forgetOrdering();
};

} // namespace dpucheck::engine
