#pragma once

#include "rules/findings/report.h"

#include <iosfwd>

namespace dpucheck::adapters {

/// The reverse of `jsonReport`. Throws Error, which does not name the file, for anything but such a report.
rules::Report readJsonReport(std::istream& stream);

} // namespace dpucheck::adapters
