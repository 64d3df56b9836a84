#pragma once

#include "debug/time/timeline.h"

namespace dpucheck::debug {

struct OpenedRun {
    std::filesystem::path trace;
    std::size_t others = 0; ///< The further traces that were named.
    std::unique_ptr<Timeline> timeline;
};

/// Of several traces it takes the first, in the run's own schedule. Throws Error unless some instruction can be
/// replayed.
OpenedRun openRun(const check::TraceList& list, std::shared_ptr<const rules::Config> config,
                  const check::CheckOptions& options, const std::stop_token& stop = {});

} // namespace dpucheck::debug
