#pragma once

#include "engine/host_events.h"

#include <map>

namespace dpucheck::rules {

/// Where in the host's source the calls on one DPU were made, as far as that is known. A stack may be null.
class HostTrail {
public:
    struct Copy {
        dpu::Span span;
        engine::SharedStack stack;
    };

    /// The events that follow are of this call.
    void noteCall(engine::SharedStack stack) { call_ = std::move(stack); }
    /// It is a launch, and has this number in its process; 0 if that is not known.
    void noteLaunch(std::uint32_t number);
    /// It sends these bytes.
    void noteSent(const dpu::Span& span);

    const engine::SharedStack& call() const { return call_; }
    const engine::SharedStack& launch() const { return launch_; }
    std::uint32_t launchNumber() const { return launchNumber_; }
    /// Of the copies that start in `room`, the last that starts at or before `address`, and the first after it.
    /// Either may be null.
    std::pair<const Copy*, const Copy*> copiesAround(const dpu::Span& room, dpu::Address address) const;

private:
    engine::SharedStack call_, launch_;
    std::uint32_t launchNumber_ = 0;
    std::map<std::pair<dpu::Space, std::int64_t>, Copy> copies_; ///< By their first byte.
};

} // namespace dpucheck::rules
