#pragma once

#include "server/text/replacement.h"

#include <optional>

namespace dpucheck::server {

/// The edit of a config's text, which may be empty, that turns `rule` off and keeps all else.
/// Nothing if the text is not YAML of a config's shape.
std::optional<Replacement> turnRuleOff(const std::string& text, const std::string& rule);
/// Likewise, by an entry of `suppress`.
std::optional<Replacement> suppressRule(const std::string& text, const std::string& rule);

} // namespace dpucheck::server
