#include "engine/state/scheduler.h"

namespace dpucheck::engine {

void Scheduler::load() {
    state_ = LaunchState::Idle;
    waits_ = {};
}

void Scheduler::startLaunch() {
    state_ = LaunchState::Running;
    lostTrack_ = false;
    running_ = spinning_ = resuming_ = asleep_ = 0;
    ++launch_;
}

void Scheduler::resumeByDebugger(Tasklet& tasklet) {
    state_ = LaunchState::Running;
    run(tasklet);
}

void Scheduler::run(Tasklet& tasklet) {
    tasklet.pc = tasklet.nextPc();
    running_ |= tasklet.bit;
    asleep_ &= ~tasklet.bit;
}

void Scheduler::stop(Tasklet& tasklet, Site site, bool ends) {
    tasklet.park();
    waits_[tasklet.id].site = site;
    running_ &= ~tasklet.bit;
    asleep_ |= ends ? 0 : tasklet.bit;
    spinning_ &= ~(tasklet.bit | resuming_);
    resuming_ = 0;
}

void Scheduler::spinOnResume(const Tasklet& tasklet, Site site) {
    resuming_ |= tasklet.bit;
    spinOnLock(tasklet, site, kNoLock);
}

LaunchState Scheduler::outlook() const {
    if (spinning_ != running_)
        return LaunchState::Running;
    return (running_ | asleep_) == 0 ? LaunchState::Idle : LaunchState::Deadlocked;
}

} // namespace dpucheck::engine
