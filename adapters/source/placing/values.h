#pragma once

#include "adapters/source/syntax/source_file.h"
#include "rules/findings/finding.h"

namespace dpucheck::adapters {

/// The variables of `expression` whose values in `hit` are surely those that the expression saw, in its order.
std::vector<rules::Finding::Value> valuesIn(const SourceFile& file, const Node& expression, const rules::Hit& hit);

} // namespace dpucheck::adapters
