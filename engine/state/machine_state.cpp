#include "engine/state/machine_state.h"

#include "base/error.h"
#include "base/text.h"

namespace dpucheck::engine {

MachineState::MachineState(const Chip& sizes, const ReplayOptions& options) : chip(sizes) {
    for (std::uint32_t id = 0; id < tasklets.size(); ++id)
        tasklets[id].setUp(id);
    if (options.contents != ReplayOptions::Contents::None)
        contents.emplace(options.contents == ReplayOptions::Contents::Complete);
    if (options.verify)
        verifier.emplace();
    if (options.history != 0)
        history.emplace(options.history);
}

void MachineState::load(std::shared_ptr<const Code> loaded) {
    code = std::move(loaded);
    const Program& program = code->program();
    objects = code->initialObjects();
    iram.load();
    scheduler.load();
    contexts.load(*code);
    stacks.load();
    verdicts.load();
    parts.load(code->size());
    looks.load(code->size());
    storedPointers.load();
    ownHeaps.load();
    host.load();
    fetches.walks().clear();
    wram.load(*code);
    origins.load();
    const std::optional<Address> heapPointer = code->runtime().heapPointer();
    heap.load(program.heapStart, heapPointer ? wram.at(*heapPointer).value.bits : 0);
    locks.load(*code);
    counters.load(threads(), code->size());
    for (Tasklet& tasklet : threads()) {
        tasklet.park();
        for (Value& value : tasklet.registers)
            value.tag = 0;
        tasklet.stack = program.stacks.at(tasklet.id);
        objects.setStack(tasklet.id, tasklet.stack, code->wanted().stackAccess ? 0 : tasklet.bit);
    }
    forgetOrdering();
}

void MachineState::startLaunch() {
    Clock past;
    for (const Tasklet& tasklet : threads())
        past.join(tasklet.clock);
    for (Tasklet& tasklet : threads())
        tasklet.clock = past;
    for (Tasklet& tasklet : threads())
        tick(tasklet);
    scheduler.startLaunch();
    stacks.startLaunch(objects, threads());
    heap.startLaunch();
    locks.startLaunch();
    lockOrders.startLaunch();
    barriers.startLaunch();
    versions = {};
    tornReads = {};
    loops.startLaunch(scheduler.launch());
    fetches.clear();
    fetches.walks().clear();
    host.noteLaunch();
    counters.startLaunch(threads());
    if (history)
        history->startLaunch();
}

void MachineState::boot(Tasklet& tasklet) {
    stacks.boot(objects, tasklet);
    arithmetic.boot(tasklet);
    tasklet.boot();
    scheduler.run(tasklet);
}

void MachineState::rest() {
    races.forgetReads();
    fetches.clear();
    loops.rest();
}

std::size_t MachineState::footprint() const {
    constexpr std::size_t kSmallParts = 256 << 10;
    return sizeof *this + kSmallParts + contexts.footprint() + objects.footprint() + wram.footprint() +
           mram.footprint() + ledger.footprint() + origins.footprint() + races.footprint() +
           (contents ? contents->footprint() : 0);
}

Tasklet& MachineState::executing(std::uint32_t thread) {
    if (thread >= chip.threads)
        throw base::Error(
            base::concat("an instruction of thread ", thread, ", which this DPU lacks; the trace is damaged"));
    return tasklets[thread];
}

void MachineState::forgetOrdering() {
    for (Tasklet& tasklet : threads())
        tasklet.restartClock();
    mram.forgetHistory();
    heap.forgetOrdering();
    locks.forgetOrdering();
    flags.forgetOrdering();
    versions.forgetOrdering();
    lockOrders.startLaunch();
    barriers.forgetOrdering();
    races.forgetReads();
    fetches.clear();
}

} // namespace dpucheck::engine
