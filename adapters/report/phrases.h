#pragma once

// The sentences of a report, without layout or colour. They may hold any bytes of the user's.

#include "rules/findings/report.h"

namespace dpucheck::adapters {

/// What a program without debug information was not checked for.
std::vector<std::string> checksLackedBy(const rules::Report& report);

/// "1,234,567".
std::string grouped(std::uint64_t number);

/// "12.5%"; "100.0%" only for the whole.
std::string percentPhrase(std::uint64_t part, std::uint64_t whole);

/// "+12.5%", "-3.0%", or "new".
std::string changePhrase(std::uint64_t before, std::uint64_t now);

/// "main.c:11:20", or as much of it as is known.
std::string placePhrase(const rules::Location& location);

/// "where i = 5, n = 3"; empty without values.
std::string valuesPhrase(const rules::Finding& finding);

/// "in scale (main.c:11), called from main (main.c:16)", with recursion folded; empty without a stack.
std::string stackPhrase(const rules::Finding& finding);
std::string framesPhrase(std::span<const rules::Finding::Frame> stack);
/// Which process launched the DPU, and from where; empty if the finding's notes can say as much.
std::string hostPhrase(const rules::Finding& finding);
/// Empty unless the report needs leads.
std::string leadsPhrase(const rules::Report& report);

/// "once, by tasklet 0 on DPU 0" or "96 times, by tasklets 0-3 on 64 DPUs".
std::string countPhrase(const rules::Finding& finding);

/// "first in launch 1, at record 957".
std::string firstPhrase(const rules::Finding& finding);

/// What other schedules have shown of a finding; empty if nothing.
std::string schedulePhrase(const rules::Finding& finding);

/// The message, with the schedule if that matters.
std::string headlinePhrase(const rules::Finding& finding);
/// The message and all that is known besides, in several lines.
std::string detailsPhrase(const rules::Finding& finding);

struct RunProgress;
/// "64 DPUs, launch 2, 1,200,000 instructions, 1 finding".
std::string progressPhrase(const RunProgress& progress);

/// "1 error in 1 trace, 101 instructions", and with a profile "; 6 of 8 lines ran (75.0%)".
std::string summaryPhrase(const rules::Report& report);

} // namespace dpucheck::adapters
