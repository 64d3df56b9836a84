#pragma once

#include "rules/findings/run_time.h"

namespace dpucheck::adapters {

/// What a stretch was mostly spent on, as an index in kStateNames.
std::size_t mainStateOf(const rules::RunTime::Stretch& stretch);
constexpr std::array<std::string_view, 4> kStateNames = {"running", "DMA", "spinning", "sleeping"};

/// Trace Event JSON, which Perfetto opens: a track for each tasklet of one DPU, and for its DMA engine.
std::string timelineReport(const rules::RunTime& time);

} // namespace dpucheck::adapters
