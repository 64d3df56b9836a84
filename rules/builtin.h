#pragma once

#include "rules/yaml_tree.h"

namespace dpucheck {

/// The rules of rules/builtin/. In each file, what follows a `---` line is documentation, and is not parsed here.
std::vector<Rule> readBuiltinRules(Mistakes& mistakes);

} // namespace dpucheck
