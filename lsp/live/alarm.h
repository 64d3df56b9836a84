#pragma once

#include "base/descriptor.h"

#include <chrono>
#include <csignal>
#include <map>

namespace dpucheck::live {

/// What the thread in charge of a run sleeps on. While it exists, the signals that would end the program ring it
/// instead, and so does the end of a child. There is one at a time.
class RunAlarm {
public:
    RunAlarm();
    ~RunAlarm();

    /// From any thread.
    static void ring();
    /// Returns once it has rung since the last wait, or after `limit`.
    void wait(std::chrono::milliseconds limit) const;
    /// The signal that asked the program to end, or 0.
    static int interruption();

private:
    base::OwnedDescriptor bell_;
    std::map<int, struct sigaction> replaced_;
    sigset_t mask_{};
};

} // namespace dpucheck::live
