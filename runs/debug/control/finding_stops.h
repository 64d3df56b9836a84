#pragma once

#include "debug/control/stop.h"
#include "debug/time/timeline.h"

namespace dpucheck::debug {

/// One for each moment at which findings first occur, in order: just before the instruction at fault.
std::vector<Stop> stopsOfFindings(Timeline& timeline);
/// At the earlier access of a race.
std::optional<Stop> otherSideOf(Timeline& timeline, const rules::Finding& race, const std::stop_token& stop);

} // namespace dpucheck::debug
