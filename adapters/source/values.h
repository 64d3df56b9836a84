#pragma once

#include "adapters/source/source_file.h"
#include "rules/finding.h"

namespace dpucheck {

/// The variables of `expression` whose values in `hit` are surely those that the expression saw, in its order.
std::vector<Finding::Value> valuesIn(const SourceFile& file, const Node& expression, const Hit& hit);

} // namespace dpucheck
