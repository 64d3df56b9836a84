#pragma once

#include "rules/expression.h"

namespace dpucheck {

/// Puts a matching event into words and places. The hit is not yet counted.
Hit describeHit(const Rule& rule, const Trigger& trigger, Severity severity, const Facts& facts);

} // namespace dpucheck
