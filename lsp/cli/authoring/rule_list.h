#pragma once

#include "rules/config/config.h"

namespace dpucheck::cli {

/// What the project did to a rule, in words: where it is defined and changed, and its overrides.
std::vector<std::string> provenanceOf(const rules::Rule& rule, const rules::Config& config);

std::string ruleListText(const rules::Config& config);
std::string ruleListJson(const rules::Config& config);

} // namespace dpucheck::cli
