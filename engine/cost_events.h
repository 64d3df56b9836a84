#pragma once

// What a run would cost on hardware. Each event stands on a line: of the kernel, or of the host.

#include "engine/events.h"

namespace dpucheck::engine {

/// What keeps a launch from being quicker.
enum class Bound : std::uint8_t { Pipeline, Tasklets, Dma, Locks };

/// All numbers are cycles unless they say otherwise. Those of a line are its share of the launches' time.
struct CostEvent : Event {
    /// What a change to the line could do.
    enum class Chance : std::uint8_t {
        None,
        MoreTasklets,
        BalancedTasklets,
        LargerDmas,
        LessLocking,
        CheaperArithmetic,
        BalancedDpus,
        ParallelCopies
    };

    explicit CostEvent(EventKind eventKind = EventKind::Cost) : Event(eventKind) { site = 0; }
    std::uint32_t megahertz = 0;
    std::uint64_t total = 0; ///< Of all launches with their calls; for a line of copies, with all copies too.
    std::uint64_t cycles = 0, running = 0, dma = 0, spinning = 0, sleeping = 0;
    std::uint64_t dmas = 0, bytes = 0;
    std::uint64_t calls = 0; ///< Of a line of the host's; of a launch, its number.
    std::uint32_t dpus = 0, tasklets = 0;
    std::uint64_t meanCycles = 0; ///< Over the DPUs of a launch.
    Bound bound = Bound::Pipeline;
    Chance chance = Chance::None;
    std::uint64_t gain = 0; ///< The most that the change could save.
    std::string callee;     ///< The function of the runtime that the line spends most in.
};

} // namespace dpucheck::engine
