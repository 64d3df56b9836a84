#pragma once

#include "rules/findings/finding.h"

namespace dpucheck::debug {

/// Where the debugger stands, and why.
struct Stop {
    enum class Reason : std::uint8_t { Entry, Step, Line, Function, Instruction, Data, Finding, Pause, End };

    Reason reason = Reason::Step;
    std::uint64_t record = 0;
    int tasklet = engine::kNoTasklet; ///< None if it is the host's turn.
    int hidden = 0;                   ///< The inlined calls that begin here, and have not been stepped into.
    bool isAhead = false;             ///< It tells of the record before, so this one may still stop a run forward.
    bool showsRuntime = false;        ///< It is about an instruction, also one of the runtime's.
    std::string message;
    int breakpoint = 0;
    std::vector<const rules::Finding*> findings;
    std::uint32_t call = 0; ///< The host is about to make the call with this number; else 0.
};

} // namespace dpucheck::debug
