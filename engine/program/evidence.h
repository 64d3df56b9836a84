#pragma once

// What the user's source says, where the executable leaves doubt. It is worked out once for each executable.

#include "engine/program/access_path.h"

#include <memory>

namespace dpucheck::engine {

/// The identifiers that the user's source has at an instruction.
struct Mentions {
    /// The variable at the root of the memory access (`a` in `a[i].x`). If it has none, or the instruction
    /// belongs to a call, every identifier of that expression.
    std::vector<std::string> access;
    std::vector<std::string> statement; ///< In the statement; of a loop or an `if`, in its header only.
    std::shared_ptr<const std::vector<std::string>> function; ///< Anywhere in the enclosing function.
};

/// Whether the source makes the compiler repeat a load or store.
enum class Volatility : std::uint8_t {
    None,
    Fenced,   ///< It is in a loop with a compiler fence.
    Unknown,  ///< It is made by a macro that cannot be seen into.
    Declared, ///< By its type or a cast.
};

/// In which tasklets the optimiser makes a load that the source would not. Sets of tasklets have a bit for each.
struct Speculation {
    /// A read in the source that no instruction has the place of, and which the load may thus stand for.
    struct MovedRead {
        const Global* global = nullptr;
        Span bytes;                ///< Counted from the start of the variable.
        std::uint32_t reached = 0; ///< The tasklets that come to it for sure.
    };

    std::uint32_t unreached = 0;      ///< The tasklets that never come to the load's own place.
    bool mayBeMoved = false;          ///< Else it is the read that its place spells, whatever it loads.
    std::vector<const Global*> spelt; ///< At its place. If it loads one of them, it was not moved.
    std::vector<MovedRead> movedReads;

    bool holds(const Global& global, std::uint32_t offset, int tasklet) const;
};

/// Of one instruction, by its user scope. What is left empty is unknown.
struct SlotEvidence : SourceAccess {
    bool isAbsent = false; ///< It has a source, which is missing or no longer fits.
    /// If it divides the length of an inlined DMA by 8: how many low bits of that length the source may have cleared.
    /// The DMA ignores them, so the optimiser need not.
    std::uint8_t roundedBits = 0;
    std::shared_ptr<const Mentions> mentions;
    Volatility volatility = Volatility::None;
    Speculation speculation;
};

/// By pc. It is empty if no source was consulted.
using SourceEvidence = std::vector<SlotEvidence>;

} // namespace dpucheck::engine
