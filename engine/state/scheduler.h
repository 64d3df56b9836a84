#pragma once

#include "engine/ordering/locks.h"

namespace dpucheck::engine {

/// Which tasklets run, sleep or spin, and so how the launch stands. Sets of tasklets have a bit for each.
class Scheduler {
public:
    void load();
    void startLaunch();
    void endLaunch(LaunchState outcome) { state_ = outcome; }
    /// Control has left the program, so the launch's further records mean nothing.
    void loseTrack() { lostTrack_ = true; }
    /// A debugger stops and resumes tasklets without saying so.
    void noteDebugger() { debugged_ = true; }
    /// The debugger has resumed the tasklet, even after the launch seemed over.
    void resumeByDebugger(Tasklet& tasklet);

    void run(Tasklet& tasklet);
    /// Unless it `ends`, it sleeps.
    void stop(Tasklet& tasklet, Site site, bool ends);
    /// It repeats the instruction until it is woken.
    void spinOnLock(const Tasklet& tasklet, Site site, LockId lock) {
        waits_[tasklet.id] = {site, lock};
        spinning_ |= tasklet.bit;
    }
    /// It repeats a `resume` until some tasklet stops.
    void spinOnResume(const Tasklet& tasklet, Site site);
    void wake(std::uint32_t tasklets) { spinning_ &= ~tasklets; }

    LaunchState state() const { return state_; }
    /// How the launch ends, if no tasklet can act any more; else `Running`.
    LaunchState outlook() const;
    /// Whether the launch would still run if the tasklet spun.
    bool runsWithout(const Tasklet& tasklet) const { return (spinning_ | tasklet.bit) != running_; }
    /// From 1, over all loads.
    std::uint32_t launch() const { return launch_; }
    bool hasLostTrack() const { return lostTrack_; }
    bool isDebugged() const { return debugged_; }
    bool isRunning(const Tasklet& tasklet) const { return (running_ & tasklet.bit) != 0; }
    /// It runs, spins or sleeps.
    bool isAlive(const Tasklet& tasklet) const { return ((running_ | asleep_) & tasklet.bit) != 0; }
    /// Where it last stopped or spun.
    Site waitSite(const Tasklet& tasklet) const { return waits_[tasklet.id].site; }
    LockId lockSpunOnBy(const Tasklet& tasklet) const {
        return (spinning_ & tasklet.bit) != 0 ? waits_[tasklet.id].lock : kNoLock;
    }

private:
    struct Wait {
        Site site = kNoSite;
        LockId lock = kNoLock;
    };

    LaunchState state_ = LaunchState::Idle;
    bool lostTrack_ = false;
    bool debugged_ = false;
    std::uint32_t launch_ = 0;
    std::uint32_t running_ = 0;
    std::uint32_t spinning_ = 0; ///< Running, but stuck until another one acts.
    std::uint32_t resuming_ = 0; ///< Spinning until another one stops.
    std::uint32_t asleep_ = 0;   ///< Stopped before their end.
    std::array<Wait, kMaxTasklets> waits_;
};

} // namespace dpucheck::engine
