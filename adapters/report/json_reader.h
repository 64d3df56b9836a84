#pragma once

#include "rules/report.h"

#include <iosfwd>

namespace dpucheck {

/// The reverse of `jsonReport`. Throws Error, which does not name the file, for anything but such a report.
Report readJsonReport(std::istream& stream);

} // namespace dpucheck
