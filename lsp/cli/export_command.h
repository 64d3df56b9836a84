#pragma once

#include "cli/arguments.h"

namespace dpucheck::cli {

/// `--export-trace`. Throws Error.
ExitStatus runExport(const Arguments& arguments);

} // namespace dpucheck::cli
