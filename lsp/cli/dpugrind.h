#pragma once

#include "cli/arguments.h"
#include "rules/config/config.h"

#include <memory>

namespace dpucheck::cli {

/// `config` as dpugrind's -t and --restrict-mram change it. Call it on a config without mistakes, and give the result
/// to the Checker. Throws Error if -t is not a tasklet's number.
std::shared_ptr<const rules::Config> withDpugrindOptions(std::shared_ptr<const rules::Config> config,
                                                         const Arguments& arguments);

} // namespace dpucheck::cli
