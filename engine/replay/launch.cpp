#include "engine/replay/launch.h"

#include "base/error.h"
#include "base/text.h"
#include "engine/heap/leaks.h"
#include "engine/ordering/fetches.h"
#include "engine/ordering/races.h"
#include "engine/ordering/waits.h"

namespace dpucheck::engine {
namespace {

using State = Machine::State;

void run(Core& core, Tasklet& tasklet) {
    tasklet.pc = tasklet.nextPc();
    core.running |= tasklet.bit;
    core.asleep &= ~tasklet.bit;
}

void dropFrames(Core& core, Tasklet& tasklet) {
    for (const auto& [anchor, tag] : tasklet.frameObjects)
        core.objects.kill(tag, kNoSite);
    tasklet.frameObjects.clear();
    tasklet.frames.clear();
    tasklet.context = 0;
}

void boot(Core& core, Tasklet& tasklet) {
    dropFrames(core, tasklet);
    for (Value& value : std::span(tasklet.registers).first(kZeroRegister))
        value = {value.bits, ~0U, 0, kOriginRead};
    tasklet.undefinedFlags = 0;
    tasklet.helperInput = 0;
    tasklet.setNextPc(0);
    run(core, tasklet);
}

void stop(Core& core, Tasklet& tasklet, Pc pc) {
    const bool ends = tasklet.pc == core.program->exit || (core.contexts.rolesAt(tasklet.site(pc)) & kMain) == 0;
    tasklet.park();
    tasklet.waitSite = tasklet.site(pc);
    core.running &= ~tasklet.bit;
    core.asleep |= ends ? 0 : tasklet.bit;
    core.spinning &= ~(tasklet.bit | core.resuming);
    core.resuming = 0;
    if (core.spinning == core.running)
        endLaunch(core, (core.running | core.asleep) == 0 ? State::Idle : State::Deadlocked);
}

void reportUsage(Core& core) {
    UsageEvent total(EventKind::LaunchEnd);
    std::vector<UsageEvent> ends;
    for (Tasklet& tasklet : core.threads()) {
        if (!tasklet.ranMain)
            continue;
        UsageEvent& end = ends.emplace_back(EventKind::TaskletEnd);
        end.tasklet = tasklet.id;
        end.instructions = tasklet.instructions - tasklet.usage.instructions;
        end.dmaBytes = tasklet.usage.dmaBytes;
        end.stackPeak = tasklet.usage.stackPeak;
        total.instructions += end.instructions;
        total.dmaBytes += end.dmaBytes;
        total.stackPeak = std::max(total.stackPeak, end.stackPeak);
    }
    const std::uint64_t mean = ends.empty() ? 0 : total.instructions / ends.size();
    ends.push_back(total);
    for (UsageEvent& end : ends) {
        end.site = core.mainEntry;
        end.meanInstructions = mean;
        end.heapPeak = core.heap.launchPeak - core.program->heapStart;
        core.emit(end);
    }
}

std::string faultInWords(std::int32_t code) {
    switch (code) {
    case 0: return "breakpoint";
    case 1: return "the heap is full";
    case 2: return "division by zero";
    case 3: return "assertion failed";
    case 4:
    case 7: return "`halt`, `abort` or a trap was reached";
    case 5: return "one `printf` is longer than the log buffer";
    case 6: return "profiling was started twice";
    case 8: return "`mram_write_unaligned` with addresses that differ modulo 8";
    case 9: return "a performance counter mode that this chip lacks";
    default: return base::concat("`fault ", code, "` was executed");
    }
}

} // namespace

Core::Core(const Chip& sizes, const ReplayOptions& replayOptions, Observer& listener)
    : chip(sizes), options(replayOptions), observer(listener), iram(kIramSlots) {
    for (std::uint32_t id = 0; id < tasklets.size(); ++id) {
        Tasklet& tasklet = tasklets[id];
        tasklet.id = static_cast<int>(id);
        tasklet.bit = 1U << id;
        tasklet.reads = wram.readsOf(id % kMaxTasklets);
        std::uint8_t index = kZeroRegister;
        for (const std::uint32_t constant : {0U, 1U, ~0U, 1U << 31, id, 2 * id, 4 * id, 8 * id})
            tasklet.registers[index++].bits = constant;
    }
    if (options.verify)
        verifier = std::make_unique<Verifier>();
}

void loadProgram(Core& core, const Program& program, const SourceEvidence* evidence) {
    core.program = &program;
    core.evidence = evidence;
    core.state = State::Idle;
    Observer& observer = core.observer;
    observer.programLoaded(program);
    core.wanted = {observer.wantsAccessesTo(Object::Kind::Stack, nullptr),
                   observer.wantsAccessesTo(Object::Kind::Heap, nullptr),
                   observer.wantsOrdinary(EventKind::Access),
                   observer.wantsOrdinary(EventKind::Dma),
                   observer.wantsOrdinary(EventKind::Call),
                   observer.wantsOrdinary(EventKind::Lock)};
    core.objects.clear();
    core.code.load(program, core.iram, core.objects, observer);
    core.contexts.clear();
    core.origins = {};
    core.verdicts.clear();
    core.locks = locksOf(program, core.code);
    core.heap = {.top = program.heapStart};
    core.usage = {.code = std::vector<Usage::AtPc>(program.code.size()), .wramBytes = core.chip.wramBytes};
    const Function* main = program.findFunction("main");
    core.mainEntry = makeSite(0, main != nullptr ? main->code.begin : 0);

    core.wram.cells.clear();
    for (Address address = 0; address < program.data.size() && address < kWramBytes; ++address)
        core.wram.at(address).value.bits |= std::uint32_t{program.data[address]} << 8 * (address % 4);
    for (const auto& [address, tag] : core.code.initialPointers())
        core.wram.at(address).value.tag = tag;
    setWatches(core);
    for (Tasklet& tasklet : core.threads()) {
        tasklet.park();
        tasklet.frames.clear();
        tasklet.frameObjects.clear();
        tasklet.stack = program.stacks.at(tasklet.id);
        tasklet.usage = {.instructions = tasklet.instructions};
        tasklet.watchStack = tasklet.stack.size != 0 && observer.wantsOrdinaryStack(tasklet.id, tasklet.stack.size);
        core.objects.setStack(tasklet.id, tasklet.stack, core.wanted.stackAccess ? 0 : tasklet.bit);
    }
    forgetOrdering(core);
}

void startLaunch(Core& core) {
    Clock past;
    for (Tasklet& tasklet : core.threads())
        past.join(tasklet.clock);
    for (Tasklet& tasklet : core.threads()) {
        addLaunch(core.usage.tasklets.at(tasklet.id), tasklet);
        tasklet.usage = {.instructions = tasklet.instructions};
        tasklet.ranMain = false;
        tasklet.clock = past;
        tasklet.fetches.clear();
        dropFrames(core, tasklet);
    }
    for (Tasklet& tasklet : core.threads())
        tick(core, tasklet);
    core.locks.forEach([](Lock& lock) { lock.spinners = lock.robbed = 0; });
    if (core.options.history != 0)
        core.history = std::make_unique<History>(core.options.history);
    core.heap.launchPeak = core.heap.top;
    core.state = State::Running;
    core.lostTrack = false;
    core.running = core.spinning = core.resuming = core.asleep = 0;
    ++core.launch;
    ++core.usage.launches;
    core.observer.launchStarted();
    boot(core, core.tasklets[0]);
}

void endLaunch(Core& core, State outcome) {
    for (Tasklet& tasklet : core.threads()) {
        tasklet.park();
        settleFetches(core, tasklet, spanOf(Space::Wram, 0, kWramBytes));
    }
    if (outcome == State::Deadlocked)
        reportWaits(core);
    if (outcome != State::Faulted)
        reportAbandonedLocks(core);
    if (outcome == State::Idle)
        reportLeaks(core);
    reportUsage(core);
    core.state = outcome;
}

void raiseFault(Core& core, Tasklet& tasklet, Pc pc, FaultEvent& fault) {
    reportFailedAllocation(core, tasklet);
    core.emit(fault, tasklet, pc);
    endLaunch(core, State::Faulted);
}

void executeFault(Core& core, Tasklet& tasklet, Pc pc) {
    FaultEvent fault;
    fault.code = static_cast<std::int32_t>(core.code.at(pc).instruction.left.immediate);
    fault.description = faultInWords(fault.code);
    tasklet.pc = pc;
    raiseFault(core, tasklet, pc, fault);
}

void jumpWild(Core& core, Tasklet& tasklet, Pc pc, std::string description) {
    FaultEvent fault;
    fault.faultKind = FaultEvent::Kind::Jump;
    fault.description = std::move(description);
    raiseFault(core, tasklet, pc, fault);
    core.lostTrack = true;
}

void schedule(Core& core, Tasklet& tasklet, Pc pc) {
    const Instruction& instruction = core.code.at(pc).instruction;
    if (instruction.opcode == Opcode::Stop) {
        stop(core, tasklet, pc);
        return;
    }
    tasklet.undefinedFlags &= ~Tasklet::kZero;
    const unsigned id = tasklet.targetOf(instruction);
    if (id >= core.chip.threads)
        return;
    Tasklet& target = core.tasklets[id];
    if ((tasklet.flags & Tasklet::kZero) == 0) {
        if (tasklet.pc == pc && (core.running & target.bit) != 0) {
            core.resuming |= tasklet.bit;
            tasklet.spins = nullptr;
            spin(core, tasklet, pc);
        }
        return;
    }
    target.clock.join(tasklet.clock);
    if ((core.code.at(pc).roles & kSemaphoreGive) != 0) // A give passes on the earlier ones without knowing of them.
        for (const Lock& lock : core.locks.bits)
            if (lock.holder == tasklet.id && lock.kind == Lock::Kind::Waiting)
                target.clock.join(lock.clock);
    tick(core, tasklet);
    if (instruction.opcode == Opcode::Boot)
        boot(core, target);
    else
        run(core, target);
}

bool wakeUnexpectedly(Core& core, Tasklet& tasklet) {
    if (static_cast<unsigned>(tasklet.id) >= core.chip.threads)
        throw base::Error(
            base::concat("an instruction of thread ", tasklet.id, ", which this DPU lacks; the trace is damaged"));
    if (core.lostTrack || core.state == State::Deadlocked)
        return false;
    if (!core.debugged)
        throw base::Error(
            base::concat("an instruction of tasklet ", tasklet.id, ", which is not running; the trace is damaged"));
    if (core.state == State::Idle && tasklet.id == 0 && tasklet.nextPc() == 0)
        startLaunch(core);
    core.state = State::Running;
    run(core, tasklet);
    return true;
}

} // namespace dpucheck::engine
