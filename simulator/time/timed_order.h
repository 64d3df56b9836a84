#pragma once

#include "dpu/costs.h"
#include "simulator/dpu/course.h"
#include "simulator/time/activity_log.h"
#include "simulator/time/due_queue.h"

namespace dpucheck::simulator {

/// The default order, which keeps the clock of a real DPU.
///
/// All tasklets that want the pipeline get one turn in each round, which takes 11 cycles or, if they are more, one
/// cycle for each. So a tasklet that has run a slice of n turns is due again n rounds later, whatever the others do
/// meanwhile. A slice ends before each instruction that others could notice the time of. A tasklet that spins on a lock
/// takes its turns without running them, until a release lets it try again.
class TimedOrder {
public:
    static constexpr unsigned kSliceTurns = 64;

    bool isEmpty() const { return (running_ | transferring_ | spinning_) == 0; }
    /// Moves the clock on to the next slice, and returns its tasklet.
    unsigned next() {
        if (transferring_ != 0 || running_ == 0 || (++slices_ & kSlicesBetweenRetries) == 0) [[unlikely]]
            prepare();
        const DueQueue::Due first = due_.first();
        due_.remove(first.tasklet);
        running_ &= ~(1U << first.tasklet);
        advance(first.round - round_);
        sliceRound_ = round_;
        ++moves_;
        return first.tasklet;
    }
    /// What one turn of the present round counts for in Accounts::running.
    Ticks weight() const { return weight_; }

    // One of these four ends each slice.
    void goOn(unsigned tasklet, unsigned turns, unsigned replays) {
        work_[tasklet].turns += turns;
        replays_ += replays;
        queue(tasklet, round_ + turns * kTicks);
        ++moves_;
    }
    void transfer(unsigned tasklet, unsigned account, dpu::Address mram, std::uint32_t size);
    void spin(unsigned tasklet, unsigned account, unsigned lock);
    void stop(unsigned tasklet, unsigned account);

    void add(unsigned tasklet);
    /// It stops without an instruction of its own.
    void dismiss(unsigned tasklet);
    void released(unsigned lock) {
        if (spinnersOn_[lock] != 0)
            wakeNextFor(lock);
    }
    void mayYield() {}
    void resumedAnother() {}

    std::uint64_t cycles() const { return now_ / kTicks; }
    std::uint64_t instructions() const { return slots_ / kTicks - replays_; }

    void beginLaunch();
    LaunchTime endLaunch();
    Accounts& accounts() { return accounts_; }
    /// Gives `course`, which may be null, all that it has decided since the last call and Rounds would not.
    void endStretch(Course* course);
    /// `log` may be null.
    void logTo(ActivityLog* log) { log_ = log; }

private:
    static constexpr unsigned kRing = 32, kSlicesBetweenRetries = 4095;

    /// A tasklet's wait, and its work in this launch.
    struct Work {
        unsigned account = 0, lock = 0;
        Ticks sinceRound = 0, sinceShare = 0, since = 0, until = 0;
        bool isAsleep = false;
        std::uint64_t turns = 0;
        Ticks transferring = 0;
        std::array<dpu::Address, 8> lastMram{}; ///< By account, roughly.
    };
    /// By tasklet, in a form that vector instructions search without a branch.
    struct Spins {
        std::array<std::int16_t, dpu::kMaxTasklets> locks{}; ///< From 1.
        std::array<std::int16_t, dpu::kMaxTasklets> turns{}; ///< The tick of a round before its turn, above its number.
    };

    void advance(Ticks rounds) {
        round_ += rounds;
        now_ += rounds * period_;
        slots_ += rounds * issuing_;
        share_ += rounds * weight_;
    }
    void queue(unsigned tasklet, Ticks round) {
        due_.add({round, tasklet});
        running_ |= 1U << tasklet;
    }
    /// For all that Rounds does not foresee.
    void wake(unsigned tasklet, Ticks round);
    void noteWake(unsigned tasklet, std::int32_t due);
    /// Ends the waits that are over before the next slice.
    void prepare();
    void recount(int issuing, int awake);
    Work& beginWait(unsigned tasklet, unsigned account);
    void endTransfer();
    /// Returns when it is due.
    Ticks endSpin(unsigned tasklet);
    void wakeNextFor(unsigned lock);
    Ticks nextTurnOf(unsigned spinner) const;
    void note(unsigned track, ActivityLog::State state, Ticks end) {
        if (log_ != nullptr) [[unlikely]]
            log_->note(track, state, end);
    }

    Ticks round_ = 0, now_ = 0, slots_ = 0;
    Ticks share_ = 0; ///< Of one tasklet that is always awake, in ticks times kTicks.
    Ticks period_ = dpu::kCyclesBetweenTurns, weight_ = 0;
    int issuing_ = 0, awake_ = 0;
    std::uint32_t running_ = 0, transferring_ = 0, spinning_ = 0; ///< The tasklet whose slice runs is in none.
    unsigned firstTransfer_ = 0, endOfTransfers_ = 0, slices_ = 0;
    std::uint64_t replays_ = 0;
    DueQueue due_;
    std::array<std::uint8_t, kRing> transfers_{};
    Ticks engineFree_ = 0, launchStart_ = 0;
    Ticks engine_ = 0, dma_ = 0, spun_ = 0; ///< As in a LaunchTime.
    std::array<Work, dpu::kMaxTasklets> work_{};
    std::array<std::uint32_t, dpu::kLockBits> spinnersOn_{};
    Spins spins_;
    Ticks sliceRound_ = 0;
    unsigned moves_ = 0; ///< As in a Wake.
    std::vector<Course::Wake> wakes_;
    Accounts accounts_;
    ActivityLog* log_ = nullptr;
};

} // namespace dpucheck::simulator
