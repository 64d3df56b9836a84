#pragma once

// Words the problems with shards, coverage and watched traces. Files are named as the report shows them.

#include "rules/findings/problem.h"

namespace dpucheck::problem {

using rules::Problem;

Problem traceNeverAppeared(std::string trace);

Problem sourceLeftOutOfCoverage(std::string source);
Problem emptyCoverage(std::string file);
Problem shardWithoutStats(std::string report);
Problem noShardHasTrace();

} // namespace dpucheck::problem
