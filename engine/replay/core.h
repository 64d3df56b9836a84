#pragma once

// The state of one DPU's replay. Each concern has a file of functions over it: replay.cpp has the loop and its
// quick paths, and hands whatever is not ordinary to the others.

#include "engine/calls/contexts.h"
#include "engine/definedness/origins.h"
#include "engine/heap/heap.h"
#include "engine/inspect/history.h"
#include "engine/inspect/verifier.h"
#include "engine/machine.h"
#include "engine/memory/mram.h"
#include "engine/memory/wram.h"
#include "engine/ordering/locks.h"
#include "engine/pointers/provenance.h"
#include "engine/replay/tasklet.h"
#include "engine/replay/watches.h"

namespace dpucheck::engine {

struct Core {
    Core(const Chip& sizes, const ReplayOptions& replayOptions, Observer& listener);

    /// One for each thread number that a record can hold; those the chip lacks stay parked.
    std::array<Tasklet, Step::kThreadMask + 1> tasklets;
    Chip chip;
    ReplayOptions options;
    Observer& observer;
    const Program* program = nullptr;
    const SourceEvidence* evidence = nullptr;
    std::vector<std::uint64_t> iram;
    std::unordered_map<Pc, Instruction> foreignCode; ///< The slots of `iram` that helpers have run, decoded.

    Code code;
    Contexts contexts{code};
    ObjectTable objects;
    Wram wram;
    Mram mram;
    Origins origins;
    Verdicts verdicts;
    Heap heap;
    Locks locks;
    Watches watches;
    base::ZeroedArray<std::uint8_t, kWramBytes / 8> fetchedBy; ///< The tasklet of the last DMA to each 8 bytes.
    std::unique_ptr<Verifier> verifier;
    std::unique_ptr<History> history;
    Usage usage;

    Machine::State state = Machine::State::Idle;
    bool lostTrack = false; ///< Control has left the program, so the launch's further records mean nothing.
    bool debugged = false;  ///< A debugger stops and resumes tasklets without saying so.
    // Tasklets, a bit each.
    std::uint32_t running = 0;
    std::uint32_t spinning = 0; ///< Running, but stuck until another one acts.
    std::uint32_t resuming = 0; ///< Spinning until another one stops.
    std::uint32_t asleep = 0;   ///< Stopped before their end.
    std::uint32_t launch = 0;
    Site mainEntry = 0;

    struct {
        bool stackAccess, heapAccess, dmaAccess, dma, call, lock;
    } wanted{};

    // Where in the trace the replay is.
    const Step* firstStep = nullptr;
    const Step* currentStep = nullptr;
    Pc currentPc = 0; ///< Set while a current event is delivered.
    std::uint64_t firstRecord = 0;
    std::uint64_t earlierSteps = 0;

    std::span<Tasklet> threads() { return {tasklets.data(), chip.threads}; }
    std::span<const Tasklet> threads() const { return {tasklets.data(), chip.threads}; }

    void emit(const Event& event) { observer.deliver(event, Inspector(*this)); }
    /// Emits an event of the instruction that `tasklet` is executing.
    void emit(Event& event, const Tasklet& tasklet, Pc pc) {
        event.tasklet = tasklet.id;
        event.site = tasklet.site(pc);
        event.isCurrent = true;
        currentPc = pc;
        emit(event);
    }
};

inline Span spanOf(const Object& object) {
    return spanOf(object.space, object.address, object.size);
}

inline bool contains(const Span& outer, const Span& inner) {
    return outer.begin <= inner.begin && inner.end <= outer.end;
}

constexpr std::int64_t roundedUpTo8(std::int64_t number) {
    return (number + 7) & ~std::int64_t{7};
}

/// The part of `access` that lies outside `limit`; all of it if it sticks out at both ends.
inline Span excessOf(Span access, const Span& limit) {
    if (access.begin >= limit.begin)
        access.begin = std::max(access.begin, std::min(limit.end, access.end));
    else if (access.end <= limit.end)
        access.end = std::min(access.end, limit.begin);
    return access;
}

} // namespace dpucheck::engine
