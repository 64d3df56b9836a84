#pragma once

#include "cli/arguments.h"

namespace dpucheck::cli {

/// Compares the findings of each folder of traces with the labels in the sources, and prints the differences.
ExitStatus runTestRules(const Arguments& arguments);

} // namespace dpucheck::cli
