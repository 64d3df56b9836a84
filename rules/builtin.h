#pragma once

#include "rules/yaml_tree.h"

namespace dpucheck {

/// In the file of a built-in rule, what follows a `---` line is documentation, which is parsed only when asked for.
inline std::string_view withoutDocs(std::string_view text) {
    const std::size_t split = text.find("\n---\n");
    return split == std::string_view::npos ? text : text.substr(0, split + 1);
}

/// The rules of rules/builtin/.
std::vector<Rule> readBuiltinRules(Mistakes& mistakes);

} // namespace dpucheck
