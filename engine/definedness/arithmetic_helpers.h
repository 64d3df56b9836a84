#pragma once

#include "engine/state/tasklet.h"

namespace dpucheck::engine {

/// To the program `a * b` is one operation, however its helper function branches. So an undefined value that steers a
/// helper is no use of it: the result is undefined instead.
class ArithmeticHelpers {
public:
    void boot(const Tasklet& tasklet) { calls_[tasklet.id].input = 0; }
    /// On entry to a multiplication.
    void noteFactors(const Tasklet& tasklet);
    void steer(const Tasklet& tasklet, OriginId origin) {
        calls_[tasklet.id].input = origin | kOriginRead | kOriginComputed;
    }
    OriginId steering(const Tasklet& tasklet) const { return calls_[tasklet.id].input; }
    bool isSteered(const Tasklet& tasklet) const { return calls_[tasklet.id].input != 0; }
    /// On return from a helper with these roles.
    void spoilResult(Tasklet& tasklet, Roles helper);

private:
    struct Call {
        OriginId input = 0;
        std::array<Value, 4> factors; ///< r0 to r3.
    };

    std::array<Call, kMaxTasklets> calls_;
};

} // namespace dpucheck::engine
