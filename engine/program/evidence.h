#pragma once

#include "engine/program/access_path.h"

namespace dpucheck::engine {

/// The identifiers that the user's source has at an instruction.
struct Mentions {
    /// The variable at the root of the memory access (`a` in `a[i].x`). If it has none, or the instruction
    /// belongs to a call, every identifier of that expression.
    std::vector<std::string> access;
    std::vector<std::string> statement; ///< In the statement; of a loop or an `if`, in its header only.
    std::vector<std::string> function;  ///< Anywhere in the enclosing function.
};

/// How the source means a load or store to get on with other tasklets.
struct Sharing {
    bool isVolatile = false; ///< By its type or a cast, or a fence makes it so.
    bool isTested = true;    ///< The value decides a branch, as that of a flag does. True in doubt.
};

/// What the user's source says, where the executable leaves doubt. Each question is about the user scope of `pc`, and
/// has no answer if the source is missing or no longer fits. Implementations are thread-safe.
class SourceEvidence {
public:
    virtual ~SourceEvidence() = default;
    /// Whether the instruction has a source that is missing or no longer fits.
    virtual bool isAbsentAt(Pc pc) const = 0;
    /// Of an instruction that divides the length of an inlined DMA by 8: how many low bits of that length the source
    /// may have cleared. The DMA ignores them, so the optimiser need not.
    virtual unsigned roundedBitsAt(Pc pc) const = 0;
    virtual std::optional<Mentions> mentionsAt(Pc pc) const = 0;
    /// It lives as long as the evidence.
    virtual const SourceAccess& accessAt(Pc pc) const = 0;
    virtual Sharing sharingAt(Pc pc) const = 0;
    /// Whether the optimiser has lifted this load of a global out of a condition that may fail in that tasklet.
    virtual bool isSpeculated(Pc pc, const Global& global, std::uint32_t offset, int tasklet) const = 0;
};

} // namespace dpucheck::engine
