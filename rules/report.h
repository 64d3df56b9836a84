#pragma once

#include "rules/finding.h"

namespace dpucheck {

/// A remark about the input, as opposed to a finding about the program.
struct Problem {
    enum class Kind : std::uint8_t {
        Note,         ///< Everything was checked all the same: no `-g`, an edited source.
        Unchecked,    ///< A damaged or missing trace, a missing program, a failed host.
        Unfinished,   ///< The trace stops in mid-run or mid-record; it may still be growing.
        StaleProgram, ///< The trace is of another build of the program.
    };

    Kind kind = Kind::Unchecked;
    std::string file;
    std::string message; ///< The cause, and what to do.

    auto operator<=>(const Problem&) const = default;
};

/// The result of checking some traces.
struct Report {
    std::vector<Finding> findings; ///< In order of location, then rule.
    std::vector<Problem> problems;
    std::uint64_t traces = 0;
    std::uint64_t instructions = 0;

    /// Whether all of the input was checked.
    bool complete() const;
    /// Adds the findings and sums of `other`. Findings of one rule at one location become one. The result does not
    /// depend on the order in which reports are added.
    void absorb(Report other);
};

} // namespace dpucheck
