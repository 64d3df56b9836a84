#pragma once

#include "rules/config/config.h"
#include "rules/findings/problem.h"

namespace dpucheck::check {

std::vector<rules::Problem> problemsOfWarnings(const rules::Config& config);

} // namespace dpucheck::check
