#pragma once

#include "rules/config/yaml_tree.h"

namespace dpucheck::rules {

/// What `parseYaml` gives, many times sooner, for valid YAML in the few forms that the built-in rules use. Null if the
/// file has another form. It is not for users' files, since it does not look for their mistakes.
YamlNode::Pointer parseSimpleYaml(const std::shared_ptr<const YamlFile>& file);

} // namespace dpucheck::rules
