#pragma once

#include "rules/fields/fields.h"

namespace dpucheck::rules {

/// `time.*` and `chance.*`.
void addTimeFields(std::vector<Field>& table);

} // namespace dpucheck::rules
