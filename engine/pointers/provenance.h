#pragma once

// Which object a pointer belongs to.
//
// An allocator's result is its block beyond doubt. A constant that equals a variable's address is weaker
// evidence: it may be a plain integer, the end of the variable before, or the base of the one after with an
// index folded in (`b[i - 1]`). So before an access is held against such a variable, the source is asked which
// variable it names there. Where doubt remains, the access is judged by the memory map alone.

#include "engine/events.h"
#include "engine/memory/value.h"

#include <map>
#include <tuple>

namespace dpucheck::engine {

struct Core;

struct Pointer {
    Tag tag = 0;
    Tag offsetTag = 0; ///< Of the constant that a load or store adds.
};

struct Referent {
    Object object;
    Span limit; ///< What the access must stay in, if there is an object.
};

/// What the source says of an access that has left the variable that its pointer seems to come from.
enum class Verdict : std::uint8_t { Named, NamedAtAnchor, Plausible, Refuted };
using Verdicts = std::map<std::tuple<Pc, Pc, const Variable*, const Variable*>, Verdict>;

Referent resolve(Core& core, Site site, Pointer pointer, const Span& access);

/// The user's MRAM variable that the tag stands for, if it stands for no other and `access` touches it.
Object soleMramObject(const Core& core, Tag tag, const Span& access);

/// By the memory map.
Object objectAt(const Core& core, Space space, Address address);

/// The tasklet whose stack holds the address.
int stackOwner(const Core& core, Address address);

} // namespace dpucheck::engine
