#pragma once

#include "rules/config.h"

namespace dpucheck {

/// What the project did to a rule, in words: where it is defined and changed, and its overrides.
std::vector<std::string> provenanceOf(const Rule& rule, const Config& config);

std::string ruleListText(const Config& config);
std::string ruleListJson(const Config& config);

} // namespace dpucheck
