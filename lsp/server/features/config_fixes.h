#pragma once

#include "server/workspace/text_edits.h"

#include <optional>

namespace dpucheck::server {

/// The edit of a config's text, which may be empty, that turns `rule` off and keeps all else.
/// Nothing if the text is not YAML of a config's shape.
std::optional<Replacement> turnRuleOff(const std::string& text, const std::string& rule);

} // namespace dpucheck::server
