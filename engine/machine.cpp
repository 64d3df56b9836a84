#include "engine/machine.h"

#include "base/error.h"
#include "base/text.h"
#include "engine/replay/foreign.h"
#include "engine/replay/host.h"
#include "engine/replay/launch.h"
#include "engine/replay/replay.h"

namespace dpucheck::engine {

class Machine::Impl : public Core {
public:
    using Core::Core;

    std::vector<Activity> activities;

    /// Whether the instructions that run now are those of a helper program.
    bool helperRuns() const {
        return program == nullptr ||
               std::ranges::any_of(activities, [](Activity activity) { return activity != Activity::DebugAction; });
    }
    bool isIn(Activity activity) const { return std::ranges::find(activities, activity) != activities.end(); }

    Tasklet& thread(std::uint32_t number) {
        if (number >= chip.threads)
            throw base::Error(
                base::concat("a record for thread ", number, ", which this DPU lacks; the trace is damaged"));
        return tasklets[number];
    }

    void requireFinished() const {
        if (state == State::Running && !debugged)
            throw base::Error(base::concat("launch ", launch,
                                           " was broken off before its end, so the rest of it is unchecked; "
                                           "let the host wait for the DPU"));
    }
};

Machine::Machine(const Chip& chip, const ReplayOptions& options, Observer& observer)
    : impl_(std::make_unique<Impl>(chip, options, observer)) {}

Machine::~Machine() = default;

std::size_t Machine::run(std::span<const Step> steps, std::uint64_t record) {
    Impl& core = *impl_;
    core.firstStep = core.currentStep = steps.data();
    core.firstRecord = record;
    const Step *step = steps.data(), *end = step + steps.size();
    try {
        if (!core.helperRuns()) {
            step = replay(core, step, end);
        } else if (core.activities.empty() && step != end && step->kind == 0) {
            throw base::Error("an instruction before any program was loaded; the trace is damaged");
        } else {
            for (const bool copies = core.isIn(Activity::MramProgram); step != end && step->kind == 0; ++step)
                replayForeign(core, *(core.currentStep = step), copies);
        }
    } catch (const base::Error& error) {
        throw base::Error(base::concat("record ", Inspector(core).record(), ": ", error.what()));
    }
    core.earlierSteps += step - steps.data();
    core.firstStep = core.currentStep = nullptr;
    return step - steps.data();
}

void Machine::begin(Activity activity) {
    constexpr std::size_t kDeepest = 64;
    if (impl_->activities.size() == kDeepest)
        throw base::Error("events that never end; the trace is damaged");
    if (activity == Activity::LoadProgram)
        impl_->requireFinished();
    impl_->debugged |= activity == Activity::DebugAction || activity == Activity::RestoreContext;
    impl_->activities.push_back(activity);
}

void Machine::end() {
    if (impl_->activities.empty())
        throw base::Error("the end of an event that never began; the trace is damaged");
    impl_->activities.pop_back();
}

void Machine::writeIram(std::uint32_t slot, std::uint64_t word, bool byHost) {
    Impl& core = *impl_;
    if (slot >= core.chip.iramSlots)
        throw base::Error(base::concat("a write to IRAM slot ", slot, ", which this DPU lacks; the trace is damaged"));
    if (!byHost && core.activities.empty())
        throw base::Error("the program replaces its own code, so the executable no longer says what runs; "
                          "check a build without overlays");
    core.iram[slot] = word;
    core.foreignCode.erase(slot);
    core.code.write(slot, word);
}

std::span<const std::uint64_t> Machine::iram() const {
    return impl_->iram;
}

void Machine::load(const Program& program, const SourceEvidence* evidence) {
    loadProgram(*impl_, program, evidence);
}

void Machine::transfer(Space space, Address address, std::uint32_t size, bool toDpu, std::uint64_t record) {
    Impl& core = *impl_;
    const Span span = spanOf(space, address, size);
    if (span.end > (space == Space::Wram ? core.chip.wramBytes : core.chip.mramBytes))
        throw base::Error(base::concat("a host copy of ", size, " bytes at ", base::hex(address), " leaves ",
                                       space == Space::Wram ? "WRAM" : "MRAM", "; the trace is damaged"));
    const bool loading = core.isIn(Activity::LoadProgram);
    // Other activities save memory and put it back, which defines nothing.
    if (toDpu && (core.activities.empty() || loading))
        writeFromHost(core, span, !loading);
    else if (toDpu && core.verifier)
        core.verifier->forget(span);
    core.firstRecord = record;
    if (core.activities.empty() && core.program != nullptr)
        reportTransfer(core, span, toDpu);
}

void Machine::setPc(std::uint32_t thread, std::uint32_t slot) {
    Impl& core = *impl_;
    Tasklet& tasklet = core.thread(thread);
    const bool debuggerAtWork = inActivity() && (core.state != State::Idle || core.usage.launches != 0);
    if (thread == 0 && slot == 0 && !core.helperRuns() && !debuggerAtWork) {
        core.requireFinished();
        for (Tasklet& other : core.threads())
            other.park();
        startLaunch(core);
    } else {
        tasklet.setNextPc(slot % kIramSlots);
    }
}

void Machine::setRegister(std::uint32_t thread, std::uint32_t index, std::uint32_t value) {
    if (index < kZeroRegister)
        impl_->thread(thread).registers[index].bits = value;
}

Machine::State Machine::state() const {
    return impl_->state;
}

bool Machine::inActivity() const {
    return !impl_->activities.empty();
}

std::uint64_t Machine::instructions() const {
    std::uint64_t sum = 0;
    for (const Tasklet& tasklet : impl_->tasklets)
        sum += tasklet.instructions;
    return sum;
}

Usage Machine::usage() const {
    const Core& core = *impl_;
    Usage usage = core.usage;
    for (std::size_t pc = 0; pc < usage.code.size(); ++pc)
        usage.code[pc].instructions = core.code.op(pc).executed;
    for (const Tasklet& tasklet : core.threads())
        addLaunch(usage.tasklets.at(tasklet.id), tasklet);
    core.locks.forEach([&](const Lock& lock) {
        if (lock.usage.acquisitions + lock.usage.spins == 0)
            return;
        // The virtual mutexes of one set, and the bits that guard them, count as one lock.
        const bool isVirtual = lock.kind == Lock::Kind::Virtual || lock.kind == Lock::Kind::Guard;
        Usage::OfLock& total =
            usage.locks[isVirtual ? lock.name.substr(0, lock.name.find('[')) : nameOf(core.locks, lock)];
        total.acquisitions += lock.kind == Lock::Kind::Guard ? 0 : lock.usage.acquisitions;
        total.spins += lock.usage.spins;
    });
    return usage;
}

} // namespace dpucheck::engine
