#pragma once

#include "adapters/report/text/table.h"
#include "rules/findings/profile.h"

namespace dpucheck::adapters {

/// The tables of --stats: the functions, then each program's tasklets, locks and WRAM. Empty if no program ran.
std::string statsReport(const rules::Profile& profile, TextTable::Style style);
TextTable mramTable(const rules::Profile::OfProgram& program);

} // namespace dpucheck::adapters
