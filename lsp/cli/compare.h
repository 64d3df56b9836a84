#pragma once

#include "adapters/report/text/table.h"
#include "cli/arguments.h"
#include "rules/findings/run_time.h"

namespace dpucheck::cli {

/// The time in an earlier JSON report. Throws Error if it has none.
rules::RunTime readEarlierTime(const std::string& file);

struct Comparison {
    std::string text;
    bool isTooSlow = false; ///< The run, or one of its launches, has grown by more than --max-slowdown.
};

/// Throws Error if the two are not of the same launches.
Comparison compareTimes(const rules::RunTime& before, const rules::RunTime& now, const Arguments& arguments,
                        adapters::TextTable::Style style);

} // namespace dpucheck::cli
