#pragma once

// Words the problems with source files. Files are named as the report shows them.

#include "rules/findings/problem.h"

namespace dpucheck::problem {

using rules::Problem;

Problem editedSinceRun(std::string source);
Problem missingSource(std::string source);
Problem editedSource(std::string source, std::string_view misfit);
/// Code ran that only the source could judge. `misfit` is empty for a source that is missing.
Problem unjudgedWithoutSource(std::string source, std::string_view misfit);

} // namespace dpucheck::problem
