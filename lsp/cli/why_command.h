#pragma once

#include "cli/arguments.h"
#include "rules/config/config.h"

namespace dpucheck::cli {

/// Writes where the last value of `--why`'s place came from. Throws Error if there is no answer.
ExitStatus runWhy(const Arguments& arguments, const std::shared_ptr<const rules::Config>& config);

} // namespace dpucheck::cli
