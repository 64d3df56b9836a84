#pragma once

#include "adapters/report/text/table.h"
#include "rules/findings/run_time.h"

namespace dpucheck::adapters {

/// "an estimated 1.25 ms on hardware in 2 launches, and roughly 3.10 ms of copies".
std::string timePhrase(const rules::RunTime& time);
/// "main.c:12", "scale (main.c:8)", or what stands for code without a line.
std::string placePhrase(const rules::RunTime::Place& place);

struct TitledTable {
    std::string title;
    TextTable table;
};
/// Launches, DPUs, functions, lines and copies. Each has only its first or costliest rows.
std::vector<TitledTable> timeTables(const rules::RunTime& time);
/// Without an estimate, it says why there is none.
std::string timeReport(const rules::RunTime& time, TextTable::Style style);

} // namespace dpucheck::adapters
