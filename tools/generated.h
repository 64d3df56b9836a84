#pragma once

// The texts that are derived from the tables of keys, events, fields and functions.

#include "rules/config/config.h"

namespace dpucheck {

/// The reference page, in Markdown.
std::string ruleReference();

/// The JSON Schema of a config file. `builtIn` has the built-in rules alone.
std::string configSchema(const rules::Config& builtIn);

} // namespace dpucheck
