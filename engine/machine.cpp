#include "engine/machine.h"

#include "base/error.h"
#include "base/text.h"
#include "engine/execute/uses.h"
#include "engine/host/copies.h"
#include "engine/host/ranges.h"
#include "engine/replay/foreign.h"
#include "engine/replay/launch.h"
#include "engine/replay/loop.h"

namespace dpucheck::engine {
namespace {

/// Whether the instructions that run now are those of a helper program.
bool helperRuns(const MachineState& state) {
    return !state.code || state.activities.runHelper();
}

Tasklet& namedThread(MachineState& state, std::uint32_t number) {
    if (number >= state.chip.threads)
        throw base::Error(base::concat("a record for thread ", number, ", which this DPU lacks; the trace is damaged"));
    return state.tasklets[number];
}

void requireFinished(const Scheduler& scheduler) {
    if (scheduler.state() == LaunchState::Running && !scheduler.isDebugged())
        throw base::Error(base::concat("launch ", scheduler.launch(),
                                       " was broken off before its end, so the rest of it is unchecked; "
                                       "let the host wait for the DPU"));
}

} // namespace

Machine::Machine(const Chip& chip, const ReplayOptions& options, Observer& observer)
    : replay_(std::make_unique<Replay>(chip, options, observer)) {}

Machine::~Machine() = default;

std::size_t Machine::run(std::span<const Step> steps, std::uint64_t record) {
    Replay& replay = *replay_;
    replay.beginAt(record, steps.data());
    const Step *step = steps.data(), *end = step + steps.size();
    try {
        if (!helperRuns(replay)) {
            step = replayProgram(replay, step, end);
        } else if (!inActivity() && step != end && step->kind == 0) {
            throw base::Error("an instruction before any program was loaded; the trace is damaged");
        } else {
            const bool copies = replay.activities.includes(Activity::MramProgram);
            for (; step != end && step->kind == 0; ++step) {
                replay.moveTo(step);
                replayForeign(replay, *step, copies);
            }
        }
    } catch (const base::Error& error) {
        throw base::Error(base::concat("record ", replay.record(), ": ", error.what()));
    }
    replay.steps += step - steps.data();
    replay.beginAt(record);
    return step - steps.data();
}

void Machine::begin(Activity activity) {
    replay_->activities.begin(activity);
    if (activity == Activity::LoadProgram)
        requireFinished(replay_->scheduler);
    if (activity == Activity::DebugAction || activity == Activity::RestoreContext)
        replay_->scheduler.noteDebugger();
}

void Machine::end() {
    replay_->activities.end();
}

void Machine::writeIram(std::uint32_t slot, std::uint64_t word, bool byHost) {
    if (slot >= replay_->chip.iramSlots)
        throw base::Error(base::concat("a write to IRAM slot ", slot, ", which this DPU lacks; the trace is damaged"));
    if (!byHost && !inActivity())
        throw base::Error("the program replaces its own code, so the executable no longer says what runs; "
                          "check a build without overlays");
    replay_->iram.write(replay_->code.get(), slot, word);
}

std::shared_ptr<const Code> Machine::load(const Program& program, const SourceEvidence& evidence,
                                          std::span<const OwnAllocator> allocators, std::shared_ptr<const Code> known) {
    Replay& replay = *replay_;
    replay.observer().programLoaded(program);
    replay.iram.reach(program.code.size());
    if (!known || !known->isOf(program, replay.iram.words()))
        known = std::make_shared<const Code>(program, evidence, replay.iram.words(), allocators, replay.observer());
    replay.load(known);
    return known;
}

void Machine::noteHostCall(SharedStack stack) {
    replay_->hostCall = std::move(stack);
    replay_->ledger.keep();
}

void Machine::expectStray(StrayBytes bytes) {
    replay_->host.expectStray(std::move(bytes));
}

void Machine::transfer(Space space, Address address, std::uint32_t size, bool toDpu, std::uint64_t record) {
    Replay& replay = *replay_;
    const Span span = spanOf(space, address, size);
    if (span.end > (space == Space::Wram ? replay.chip.wramBytes : replay.chip.mramBytes))
        throw base::Error(base::concat("a host copy of ", size, " bytes at ", base::hex(address), " leaves ",
                                       space == Space::Wram ? "WRAM" : "MRAM", "; the trace is damaged"));
    const bool loading = replay.activities.includes(Activity::LoadProgram);
    replay.beginAt(record);
    // Other activities save memory and put it back, which defines nothing.
    if (toDpu && (!inActivity() || loading))
        writeFromHost(replay, span, !loading);
    else if (toDpu && replay.verifier)
        replay.verifier->forget(span);
    if (inActivity() || !replay.code)
        return;
    markStrays(replay, span);
    reportTransfer(replay, span, toDpu);
}

void Machine::supply(Space space, Address address, std::span<const std::byte> bytes, const MachineState* alike) {
    if (space == Space::Mram && replay_->contents)
        return replay_->contents->supply(address, bytes,
                                         alike != nullptr && alike->contents ? &*alike->contents : nullptr);
    for (Address at = address; space == Space::Wram && at < std::min<std::size_t>(address + bytes.size(), kWramBytes);
         ++at) {
        replay_->wram.at(at).learn(at, std::to_integer<std::uint32_t>(bytes[at - address]), 0xff);
        replay_->wram.at(at).markKnown();
    }
}

void Machine::setWatcher(Watcher* watcher) {
    replay_->setWatcher(watcher);
}

const MachineState& Machine::current() const {
    return *replay_;
}

void Machine::setPc(std::uint32_t thread, std::uint32_t slot) {
    Replay& replay = *replay_;
    Tasklet& tasklet = namedThread(replay, thread);
    const bool debuggerAtWork = inActivity() && (state() != State::Idle || replay.counters.launches() != 0);
    if (thread == 0 && slot == 0 && !helperRuns(replay) && !debuggerAtWork) {
        requireFinished(replay.scheduler);
        for (Tasklet& other : replay.threads())
            other.park();
        startLaunch(replay);
    } else {
        tasklet.setNextPc(slot % kIramSlots);
    }
}

void Machine::setRegister(std::uint32_t thread, std::uint32_t index, std::uint32_t value) {
    if (index < kZeroRegister)
        namedThread(*replay_, thread).registers[index].bits = value;
}

void Machine::reportRerun(RerunEvent event, const Span& span, std::uint64_t record) {
    Replay& replay = *replay_;
    if (!replay.code)
        return;
    event.site = replay.code->runtime().mainEntry();
    if (!span.empty()) {
        event.object = objectAt(replay, span.space, span.begin);
        event.space = span.space;
        event.address = span.begin;
        event.size = span.end - span.begin;
    }
    replay.beginAt(record);
    replay.emit(event);
}

void Machine::reportStop(std::uint64_t record) {
    replay_->beginAt(record);
    if (replay_->code)
        engine::reportStop(*replay_);
}

void Machine::finish() {
    reportLeftBytes(*replay_);
    for (const auto& [site, output] : replay_->host.takeOutputsOfNoHost())
        reportOutput(*replay_, site, output);
}

Machine::State Machine::state() const {
    return replay_->scheduler.state();
}

bool Machine::hasLostTrack() const {
    return replay_->scheduler.hasLostTrack();
}

std::uint32_t Machine::launch() const {
    return replay_->scheduler.launch();
}

bool Machine::inActivity() const {
    return replay_->activities.any();
}

std::uint64_t Machine::instructions() const {
    std::uint64_t sum = 0;
    for (const Tasklet& tasklet : replay_->tasklets)
        sum += tasklet.instructions;
    return sum;
}

Usage Machine::usage() const {
    Usage usage = replay_->counters.total(replay_->threads());
    usage.locks = replay_->locks.usage();
    usage.heapPeak = replay_->heap.peak();
    usage.wramBytes = replay_->chip.wramBytes;
    return usage;
}

std::vector<Usage::OfMram> Machine::mapOfMram() const {
    return engine::mapOfMram(*replay_);
}

std::vector<Pc> Machine::unjudged() const {
    const Replay& replay = *replay_;
    std::vector<Pc> pcs(replay.verdicts.undecided().begin(), replay.verdicts.undecided().end());
    for (std::size_t pc = 0; replay.code && pc < replay.code->size(); ++pc)
        if (replay.code->at(pc).needsAbsentSource && replay.counters.executedAt(pc) != 0)
            pcs.push_back(pc);
    return pcs;
}

std::shared_ptr<const MachineState> Machine::save() const {
    return std::make_shared<const MachineState>(*replay_);
}

void Machine::restore(const MachineState& saved) {
    static_cast<MachineState&>(*replay_) = saved;
}

} // namespace dpucheck::engine
