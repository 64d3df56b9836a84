#pragma once

#include "check/executable.h"
#include "engine/machine.h"
#include "rules/judge/judge.h"

#include <deque>
#include <mutex>

namespace dpucheck::check {

/// What one DPU has worked out as it loaded an executable, for the others. Only the latest are kept, since a host may
/// load thousands. Thread-safe.
class RecentLoads {
public:
    /// Loads the executable into a machine that `judge` observes.
    void load(const Executable& executable, engine::Machine& machine, rules::Judge& judge);

private:
    struct Load {
        const Executable* executable = nullptr;
        std::shared_ptr<const rules::Docket> docket;
        std::shared_ptr<const engine::Code> code;
    };

    Load recall(const Executable& executable);
    void remember(Load load);

    std::mutex mutex_;
    std::deque<Load> loads_; ///< The latest is first.
};

} // namespace dpucheck::check
