#pragma once

#include "server/text/sources.h"
#include "server/workspace/outcome.h"

namespace dpucheck::server {

/// The hints on the ignore comments that silence nothing, as the text stands now. They refer to that text.
std::vector<rules::Finding> hintsOnComments(const Outcome& outcome, const rules::Config& config, Sources& sources);

} // namespace dpucheck::server
