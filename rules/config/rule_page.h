#pragma once

#include "rules/config/rule.h"

namespace dpucheck::rules {

/// The rule's page in Markdown: what it finds, why, an example with its repair, and its condition.
std::string pageOf(const Rule& rule);

} // namespace dpucheck::rules
