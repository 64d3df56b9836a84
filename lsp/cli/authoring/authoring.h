#pragma once

// The commands for people who write a config: --init, --list-rules and --explain.

#include "cli/arguments.h"
#include "rules/config/config.h"

namespace dpucheck::cli {

ExitStatus runInit();
ExitStatus runListRules(const Arguments& arguments);
ExitStatus runExplain(const Arguments& arguments);

/// "unknown rule `x`; did you mean `y`?"
std::string unknownRule(std::string_view id, const rules::Config& config);

} // namespace dpucheck::cli
