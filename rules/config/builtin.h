#pragma once

#include "rules/config/yaml_tree.h"

namespace dpucheck::rules {

/// The rules of rules/builtin/.
std::vector<Rule> readBuiltinRules(Mistakes& mistakes);

} // namespace dpucheck::rules
