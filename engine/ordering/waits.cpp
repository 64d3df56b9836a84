#include "engine/ordering/waits.h"

#include "base/text.h"
#include "engine/replay/launch.h"

namespace dpucheck::engine {
namespace {

using Kind = WaitEvent::Kind;

WaitEvent waitOf(const Core& core, const Tasklet& tasklet) {
    WaitEvent event;
    event.tasklet = tasklet.id;
    event.site = tasklet.waitSite;
    core.locks.forEach([&](const Lock& lock) {
        if ((lock.spinners & tasklet.bit) == 0)
            return;
        event.waitKind = Kind::Mutex;
        event.name = nameOf(core.locks, lock);
        event.blocker = lock.holder;
        event.blockerSite = lock.taken;
    });
    const Roles roles = core.contexts.rolesAt(tasklet.waitSite);
    if ((roles & kWaitingRoles) == 0)
        return event;
    event.waitKind = (roles & kBarrier) != 0     ? Kind::Barrier
                     : (roles & kHandshake) != 0 ? Kind::Handshake
                                                 : Kind::Semaphore;
    for (const CallFrame& frame : tasklet.frames) {
        const Function* function = core.program->code[pcOf(frame.entry)].function;
        if ((core.code.at(pcOf(frame.entry)).entryRoles & kWaitingRoles) == 0 || function == nullptr)
            continue;
        const Global* global = core.program->globalAt(Space::Wram, frame.arguments[0]);
        if (event.waitKind != Kind::Handshake && global != nullptr) {
            event.name = pathWithin(*global, frame.arguments[0] - global->address, kWramBytes);
        } else if (function->name == "handshake_wait_for" && frame.arguments[0] < core.chip.threads) {
            event.blocker = static_cast<int>(frame.arguments[0]);
            const Tasklet& notifier = core.tasklets[event.blocker];
            event.blockerSite = (core.asleep | core.running) & notifier.bit ? notifier.waitSite : kNoSite;
        }
    }
    return event;
}

/// Whether following blockers from `wait` leads back to it, or its blocker has ended: then the wait is a cause.
bool startsTheJam(const std::vector<WaitEvent>& waits, const WaitEvent& wait) {
    const WaitEvent* next = &wait;
    for (std::size_t step = 0; step < waits.size() && next->blocker != kNoTasklet; ++step) {
        const auto blocker = std::ranges::find(waits, next->blocker, &WaitEvent::tasklet);
        if (blocker == waits.end())
            return step == 0;
        if (blocker->tasklet == wait.tasklet)
            return true;
        next = &*blocker;
    }
    return false;
}

/// Lower is nearer the cause. A barrier gathers everyone who is held up elsewhere, so it is the last suspect.
int suspicion(const std::vector<WaitEvent>& waits, const WaitEvent& wait) {
    if (startsTheJam(waits, wait))
        return 0;
    if (wait.blocker != kNoTasklet)
        return 3;
    return wait.waitKind == Kind::Barrier ? 2 : 1;
}

std::string taskletsInWords(const std::vector<int>& ids) {
    std::string text = ids.size() == 1 ? "tasklet " : "tasklets ";
    for (std::size_t first = 0, last = 0; first < ids.size(); first = ++last) {
        while (last + 1 < ids.size() && ids[last + 1] == ids[last] + 1)
            ++last;
        text += base::concat(first == 0 ? "" : ", ", ids[first], last > first ? base::concat('-', ids[last]) : "");
    }
    return text;
}

std::string placeInWords(const WaitEvent& wait) {
    constexpr std::array kPlaces{"for mutex", "at barrier", "on semaphore", "in a handshake", "to be resumed"};
    return base::concat(kPlaces.at(static_cast<std::size_t>(wait.waitKind)),
                        wait.name.empty() ? "" : " `" + wait.name + "`");
}

std::string othersInWords(const Core& core, const std::vector<WaitEvent>& waits, const WaitEvent& own) {
    std::map<std::pair<Pc, std::string>, std::vector<int>> groups;
    for (const WaitEvent& wait : waits)
        groups[{core.contexts.userPc(wait.site), placeInWords(wait)}].push_back(wait.tasklet);
    groups.erase({core.contexts.userPc(own.site), placeInWords(own)});
    std::vector<int> ended;
    for (const Tasklet& tasklet : core.threads())
        if (tasklet.ranMain && ((core.asleep | core.running) & tasklet.bit) == 0)
            ended.push_back(tasklet.id);

    std::string text =
        ended.empty() ? "" : base::concat(taskletsInWords(ended), ended.size() == 1 ? " has" : " have", " ended");
    for (const auto& [place, ids] : groups)
        text += base::concat(text.empty() ? "" : "; ", taskletsInWords(ids), ids.size() == 1 ? " waits " : " wait ",
                             place.second);
    return text;
}

} // namespace

void spin(Core& core, Tasklet& tasklet, Pc pc) {
    tasklet.waitSite = tasklet.site(pc);
    core.spinning |= tasklet.bit;
    if (core.spinning == core.running)
        endLaunch(core, Machine::State::Deadlocked);
}

void reportWaits(Core& core) {
    std::vector<WaitEvent> waits;
    for (const Tasklet& tasklet : core.threads())
        if (((core.asleep | core.running) & tasklet.bit) != 0)
            waits.push_back(waitOf(core, tasklet));
    int nearest = 3;
    for (const WaitEvent& wait : waits)
        nearest = std::min(nearest, suspicion(waits, wait));
    for (WaitEvent& wait : waits) {
        wait.bystander = suspicion(waits, wait) > nearest;
        wait.others = othersInWords(core, waits, wait);
        core.emit(wait);
    }
}

} // namespace dpucheck::engine
