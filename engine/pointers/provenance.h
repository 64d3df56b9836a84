#pragma once

// Which object a pointer belongs to.
//
// An allocator's result is its block beyond doubt. A constant that equals a variable's address is weaker
// evidence: it may be a plain integer, the end of the variable before, or the base of the one after with an
// index folded in (`b[i - 1]`). So before an access is held against such a variable, the source is asked which
// variable it names there. Where doubt remains, the access is judged by the memory map alone.

#include "engine/events.h"
#include "engine/memory/value.h"
#include "engine/pointers/verdicts.h"

namespace dpucheck::engine {

struct MachineState;

struct Pointer {
    Tag tag = 0;
    Tag offsetTag = 0; ///< Of the constant that a load or store adds.
};

struct Referent {
    Object object;
    Span limit; ///< What the access must stay in, if there is an object.
};

/// What the constant or frame offset was from which a pointer has its variable: the variable's start, a place in it or
/// just before it, or a start that is 0.
enum class Basis : std::uint8_t { Start, Interior, Zero };

/// Whether an access that has left the bytes of the variable, `own`, is held against it.
bool isBelieved(Verdict verdict, Basis basis, const Variable& variable, const Span& own, const Span& access);

Referent resolve(MachineState& state, Site site, Pointer pointer, const Span& access);

/// Whether the load or store at `pc` takes an address in MRAM for one in WRAM.
bool isMramPointer(MachineState& state, Pc pc, Pointer pointer, const Span& access);

/// Whether the call of `memcpy` or its like at `pc`, or the load or store that it was turned into, does so. `argument`
/// counts from 0.
bool isMramArgument(MachineState& state, Pc pc, unsigned argument, Pointer pointer, const Span& access);

/// Whether the zero with this tag, which the load at `pc` finds at `address`, is a null pointer.
bool isNullPointer(MachineState& state, Pc pc, Address address, Tag tag);

/// The user's MRAM variable that the tag stands for, if it stands for no other and `access` touches it.
Object soleMramObject(const MachineState& state, Tag tag, const Span& access);

} // namespace dpucheck::engine
