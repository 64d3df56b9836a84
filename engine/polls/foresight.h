#pragma once

// A poll that succeeds at once runs just as a plain read does. What tells them apart is what the tasklet would have
// done with another value, so the machine code is followed on from the read, both ways at each branch. Addresses are
// worked out from the registers and memory as they are, which needs no loop to be recognised, nor any source.

#include "engine/state/tasklet.h"

namespace dpucheck::engine {

struct MachineState;

/// What may follow a read, before the tasklet's next barrier.
struct Prospect {
    bool isTested = false;       ///< The value decides a branch,
    bool meetsConstant = false;  ///< and nothing else that varies does.
    bool comesBack = false;      ///< A loop reads the same address again.
    bool mayComeBack = false;    ///< So too if it is not known where the loop reads next.
    bool mayIdle = false;        ///< It can come back without touching other data,
    bool maySpin = false;        ///< and with no other read of the address in between.
    bool isConfirmed = false;    ///< The address is read again under a lock.
    bool isRechecked = false;    ///< The value is compared with a later one from the same address,
    bool meetsOtherFlag = false; ///< or with one from another flag.
};

/// Call before the load or fetch at `pc` takes effect. It follows at most `budget` stretches of straight code; of a
/// load, whatever is left open then counts as possible.
Prospect foresee(const MachineState& state, const Tasklet& tasklet, Pc pc, unsigned budget);

} // namespace dpucheck::engine
