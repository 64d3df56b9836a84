#pragma once

#include "base/zeroed_array.h"
#include "simulator/dpu/course.h"
#include "simulator/dpu/mram.h"
#include "simulator/dpu/operation.h"
#include "simulator/dpu/rounds.h"
#include "simulator/dpu/schedules.h"
#include "simulator/time/timed_order.h"
#include "simulator/time/turn_clock.h"

#include <variant>

namespace dpucheck::simulator {

struct Tasklet {
    /// With the constants, and one more for results that are dropped.
    std::array<std::uint32_t, dpu::kNoRegister + 1> registers{};
    std::uint32_t flags = 0;
    std::uint32_t justWritten = 0; ///< The registers that its last turn wrote.
    std::uint32_t pc = 0;
    std::uint32_t callAccount = Accounts::ofCall(0); ///< Of its latest call in the user's code.
};

/// The performance counter.
class Counter {
public:
    using Moment = Course::Moment;

    explicit Counter(std::uint64_t value = 0) : value_(value) {}

    std::uint64_t at(Moment now) const { return value_ + (mode_ == Mode::Stopped ? 0 : counted(now) - since_); }
    /// What `time_cfg` does at that moment.
    void configure(std::uint32_t setting, Moment now);

private:
    enum class Mode : std::uint8_t { Same, Cycles, Instructions, Stopped };

    std::uint64_t counted(Moment now) const { return mode_ == Mode::Instructions ? now.instructions : now.cycles; }

    Mode mode_ = Mode::Stopped;
    std::uint64_t value_ = 0, since_ = 0;
};

using Schedule = std::variant<QueueOrder, SeededOrder, TimedOrder, TurnClock>;

/// All that a DPU holds, at first as the host library leaves a new one.
struct Processor {
    explicit Processor(const dpu::Chip& sizes, const Schedule& order = {});

    /// Lets a tasklet run from `pc`.
    void start(unsigned tasklet, dpu::Pc pc);
    void writeIram(dpu::Pc slot, std::uint64_t word);
    bool isRunning() const;

    dpu::Chip chip;
    std::array<Tasklet, dpu::kMaxTasklets> tasklets;
    Schedule schedule;
    Rounds rounds; ///< In its place, while courses are repeated.
    std::array<bool, dpu::kLockBits> locks{}, runBits{};
    Counter counter;
    std::uint64_t turns = 0, repeatedTurns = 0; ///< That have records.
    std::uint64_t lastResult = 0;               ///< The record of an instruction that has none repeats it.
    bool hasFaulted = false;
    bool hasReadCounter = false;
    std::shared_ptr<const Code> code;
    Mram mram, debugMemory;
    std::array<dpu::Address, 127> lastReadFor{}; ///< Where in MRAM, roughly by the buffer. It is only for prefetching.
    base::ZeroedArray<std::byte, dpu::kWramBytes> wram;
};

/// Runs until `steps` is nearly full, all tasklets have stopped or one faults. Returns how many steps it filled in.
/// It adds to `course`, which may be null.
std::size_t execute(Processor& processor, std::span<dpu::Step> steps, Course* course = nullptr);
/// Takes the tasklets through a course, whatever the processor's own order. One that does not fit ends early.
std::size_t repeat(Processor& processor, std::span<dpu::Step> steps, const Course& course);

} // namespace dpucheck::simulator
