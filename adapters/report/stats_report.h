#pragma once

#include "adapters/report/table.h"
#include "rules/profile.h"

namespace dpucheck {

/// The tables of --stats: the functions, then each program's tasklets, locks and WRAM. Empty if no program ran.
std::string statsReport(const Profile& profile, TextTable::Style style);

} // namespace dpucheck
