#pragma once

#include "rules/language/expression.h"

namespace dpucheck::rules {

/// Puts a matching event into words and places. The hit is not yet counted.
Hit describeHit(const Rule& rule, const Trigger& trigger, Severity severity, const Facts& facts);

} // namespace dpucheck::rules
