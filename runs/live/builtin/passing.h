#pragma once

#include "live/builtin/live_dpu.h"
#include "live/builtin/request.h"

namespace dpucheck::live {

/// A copy of the host's that has been judged, and whose turn has come.
struct AllowedCopy {
    const Channel& channel;
    const Request& request;
    std::uint32_t number; ///< Of the call.
    std::span<LiveDpu* const> dpus;
    simulator::PagePool& pages;
};

/// Moves its bytes between the host and that span of each DPU. Throws HostGone, and Error.
void passBytes(const AllowedCopy& copy, const dpu::Span& span);

} // namespace dpucheck::live
