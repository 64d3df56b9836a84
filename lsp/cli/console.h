#pragma once

#include "rules/config.h"
#include "rules/report.h"

#include <span>

namespace dpucheck {

bool takesEscapes(int descriptor);
bool wantsColour(int descriptor);

/// To standard output. Throws Error if not all of it arrives.
void printOutput(std::string_view text);

/// These three go to standard error.
void printError(std::string_view message);
/// What many traces have in common is said once.
void printProblems(std::span<const Problem> problems);
void printMistakes(std::span<const Mistake> mistakes);

} // namespace dpucheck
