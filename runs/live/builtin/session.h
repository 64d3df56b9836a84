#pragma once

#include "live/builtin/simulation.h"

namespace dpucheck::live {

/// Answers the requests on one connection until it ends, and then frees the DPUs that it allocated. The requests may
/// hold any bytes.
void serveHost(const Channel& channel, Simulation& simulation) noexcept;

} // namespace dpucheck::live
