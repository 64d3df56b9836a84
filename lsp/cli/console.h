#pragma once

#include "rules/config/config.h"
#include "rules/findings/report.h"

#include <span>

namespace dpucheck::cli {

bool takesEscapes(int descriptor);
bool wantsColour(int descriptor);

/// To standard output. Throws Error if not all of it arrives.
void printOutput(std::string_view text);

void toStandardError(std::string_view text);
/// These three go there too.
void printError(std::string_view message);
/// What many traces have in common is said once.
void printProblems(std::span<const rules::Problem> problems);
void printMistakes(std::span<const rules::Mistake> mistakes);

} // namespace dpucheck::cli
