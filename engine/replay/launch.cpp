#include "engine/replay/launch.h"

#include "base/error.h"
#include "base/text.h"
#include "engine/execute/allocators.h"
#include "engine/execute/conflicts.h"
#include "engine/execute/synchronisation.h"
#include "engine/host/copies.h"
#include "engine/host/ranges.h"
#include "engine/replay/leaks.h"
#include "engine/replay/waits.h"

namespace dpucheck::engine {
namespace {

void reportUsage(Replay& replay) {
    UsageEvent total(EventKind::LaunchEnd);
    std::vector<UsageEvent> ends;
    for (const Tasklet& tasklet : replay.threads()) {
        if (!replay.stacks.ranMain(tasklet))
            continue;
        const Usage::OfTasklet usage = replay.counters.inLaunch(tasklet);
        UsageEvent& end = ends.emplace_back(EventKind::TaskletEnd);
        end.tasklet = tasklet.id;
        end.instructions = usage.instructions;
        end.dmaBytes = usage.dmaBytes;
        end.stackPeak = usage.stackPeak;
        end.result = replay.stacks.resultOf(tasklet);
        total.result = total.result.value_or(0) != 0 ? total.result : end.result;
        total.instructions += end.instructions;
        total.dmaBytes += end.dmaBytes;
        total.stackPeak = std::max(total.stackPeak, end.stackPeak);
    }
    const std::uint64_t mean = ends.empty() ? 0 : total.instructions / ends.size();
    ends.push_back(total);
    for (UsageEvent& end : ends) {
        end.site = replay.code->runtime().mainEntry();
        end.meanInstructions = mean;
        end.heapPeak = replay.heap.launchPeak();
        replay.emit(end);
    }
}

/// Without `waits`, a launch that never ends is one that loops.
void endLaunch(Replay& replay, LaunchState outcome, bool waits = true) {
    replay.loops.giveUp();
    for (Tasklet& tasklet : replay.threads()) {
        tasklet.park();
        settleFetches(replay, tasklet, spanOf(Space::Wram, 0, kWramBytes));
    }
    reportHeldRaces(replay);
    if (outcome == LaunchState::Deadlocked && waits && reportWaits(replay))
        outcome = LaunchState::Idle;
    if (outcome != LaunchState::Deadlocked)
        reportLockOrders(replay);
    if (outcome != LaunchState::Faulted)
        reportAbandonedLocks(replay);
    if (outcome == LaunchState::Idle) {
        reportLeaks(replay);
        reportOverruns(replay);
    }
    reportUsage(replay);
    replay.scheduler.endLaunch(outcome);
    if (outcome == LaunchState::Idle && !replay.scheduler.isDebugged())
        replay.rest();
}

} // namespace

void startLaunch(Replay& replay) {
    weighFetches(replay);
    replay.startLaunch();
    markUnsent(replay);
    replay.observer().launchStarted();
    replay.boot(replay.tasklets[0]);
}

void endLaunchIfStuck(Replay& replay) {
    if (const LaunchState outcome = replay.scheduler.outlook(); outcome != LaunchState::Running)
        endLaunch(replay, outcome);
}

void endLoopingLaunch(Replay& replay) {
    LoopEvent event;
    for (const Tasklet& tasklet : replay.threads())
        if (replay.scheduler.isAlive(tasklet))
            (replay.loops.loopOf(tasklet) != kNoSite ? event.looping : event.waiting) |= tasklet.bit;
        else if (hasEnded(replay, tasklet))
            event.ended |= tasklet.bit;
    for (const Tasklet& tasklet : replay.threads())
        if ((event.looping & tasklet.bit) != 0) {
            event.tasklet = tasklet.id;
            event.site = replay.loops.loopOf(tasklet);
            replay.emit(event);
        }
    endLaunch(replay, LaunchState::Deadlocked, false);
}

void reportStop(Replay& replay) {
    const Scheduler& scheduler = replay.scheduler;
    for (const Tasklet& tasklet : replay.threads()) {
        if (scheduler.state() != LaunchState::Running || !scheduler.isAlive(tasklet))
            continue;
        using enum StopEvent::State;
        StopEvent event;
        event.state = !scheduler.isRunning(tasklet)                ? Sleeping
                      : scheduler.lockSpunOnBy(tasklet) != kNoLock ? Spinning
                                                                   : Running;
        replay.emit(event, tasklet, event.state == Running ? tasklet.nextPc() : pcOf(scheduler.waitSite(tasklet)));
    }
}

void raiseFault(Replay& replay, Tasklet& tasklet, Pc pc, FaultEvent& fault) {
    reportFailedAllocation(replay, tasklet);
    replay.emit(fault, tasklet, pc);
    endLaunch(replay, LaunchState::Faulted);
}

void executeFault(Replay& replay, Tasklet& tasklet, Pc pc) {
    FaultEvent fault;
    fault.code = static_cast<std::int32_t>(replay.code->at(pc).instruction.left.immediate);
    tasklet.pc = pc;
    fault.touched[0] = replay.origins[replay.arithmetic.steering(tasklet)].causeAsSpan();
    raiseFault(replay, tasklet, pc, fault);
}

void jumpWild(Replay& replay, Tasklet& tasklet, Pc pc, FaultEvent::Cause cause, Pc target) {
    FaultEvent fault(cause);
    fault.target = elfAddressOf(target);
    raiseFault(replay, tasklet, pc, fault);
    replay.scheduler.loseTrack();
}

bool wakeUnexpectedly(Replay& replay, Tasklet& tasklet) {
    replay.executing(tasklet.id);
    Scheduler& scheduler = replay.scheduler;
    if (scheduler.hasLostTrack() || scheduler.state() == LaunchState::Deadlocked)
        return false;
    if (!scheduler.isDebugged())
        throw base::Error(
            base::concat("an instruction of tasklet ", tasklet.id, ", which is not running; the trace is damaged"));
    if (scheduler.state() == LaunchState::Idle && tasklet.id == 0 && tasklet.nextPc() == 0)
        startLaunch(replay);
    scheduler.resumeByDebugger(tasklet);
    return true;
}

bool hasEnded(const MachineState& state, const Tasklet& tasklet) {
    return state.stacks.ranMain(tasklet) && !state.scheduler.isAlive(tasklet);
}

} // namespace dpucheck::engine
