#pragma once

// Words the problems with a workspace's traces. Files are named as the report shows them.

#include "rules/findings/problem.h"

namespace dpucheck::problem {

using rules::Problem;

/// `first` says why the first of them is set aside.
Problem staleTracesSetAside(std::size_t count, const Problem& first);

} // namespace dpucheck::problem
