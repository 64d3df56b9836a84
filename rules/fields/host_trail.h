#pragma once

#include "rules/findings/finding.h"

#include <map>

namespace dpucheck::rules {

/// Where in the host's source the calls on one DPU were made, as far as that is known.
class HostTrail {
public:
    /// The events that follow are of this call.
    void noteCall(const HostLine& line, bool isLaunch);
    /// The call under way sends these bytes.
    void noteSent(const dpu::Span& span);

    const HostLine& call() const { return call_; }
    const HostLine& launch() const { return launch_; }
    /// The copy that starts nearest below `address`, but not below `floor`. Null if there is none.
    const HostLine* copyBefore(dpu::Space space, dpu::Address floor, dpu::Address address) const;

private:
    HostLine call_, launch_;
    std::map<std::pair<dpu::Space, std::int64_t>, HostLine> copies_; ///< By their first byte.
};

} // namespace dpucheck::rules
