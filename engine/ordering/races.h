#pragma once

#include "engine/replay/core.h"

namespace dpucheck::engine {

/// The bytes of its word that an access covers, as an Epoch has them.
constexpr Epoch bytesOf(Address address, unsigned size) {
    return ((1 << size) - 1) << address % 4;
}

/// Checks an access of at most one WRAM word against the earlier ones, and records it.
void noteRead(Core& core, Tasklet& tasklet, Pc pc, Address address, unsigned size);
void noteWrite(Core& core, Tasklet& tasklet, Pc pc, Address address, unsigned size);

struct Side {
    Stamp stamp;
    bool writes;
};

/// Emits a race between `earlier` and `later`, unless it is the runtime's own affair.
void reportRace(Core& core, Side earlier, Side later, const Span& bytes, bool laterIsCurrent);

/// Starts a new epoch: what the tasklet does from now on is not ordered by what it has released so far.
void tick(Core& core, Tasklet& tasklet);
/// Orders all that has happened before all that follows.
void forgetOrdering(Core& core);

} // namespace dpucheck::engine
