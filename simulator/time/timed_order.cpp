#include "simulator/time/timed_order.h"

#include <utility>

namespace dpucheck::simulator {

void TimedOrder::recount(int issuing, int awake) {
    issuing_ += issuing;
    awake_ += awake;
    period_ = std::max<Ticks>(dpu::kCyclesBetweenTurns, issuing_);
    weight_ = static_cast<unsigned>(period_ * kTicks) / static_cast<unsigned>(std::max(awake_, 1));
}

void TimedOrder::noteWake(unsigned tasklet, std::int32_t due) {
    wakes_.push_back({static_cast<std::uint16_t>(std::exchange(moves_, 0)), static_cast<std::uint16_t>(tasklet), due});
}

void TimedOrder::wake(unsigned tasklet, Ticks round) {
    queue(tasklet, round);
    noteWake(tasklet, static_cast<std::int32_t>(round - sliceRound_));
}

void TimedOrder::endStretch(Course* course) {
    if (course != nullptr)
        course->wakes = wakes_;
    wakes_.clear();
    moves_ = 0;
}

void TimedOrder::prepare() {
    // A replay that sees no more tries could not tell that a lock is never released.
    if ((running_ | transferring_) == 0 || (transferring_ == 0 && (slices_ & kSlicesBetweenRetries) == 0))
        while (spinning_ != 0) {
            const unsigned tasklet = std::countr_zero(spinning_);
            wake(tasklet, endSpin(tasklet));
        }
    while (transferring_ != 0) {
        const Ticks wait = work_[transfers_[firstTransfer_ % kRing]].until - now_;
        if (running_ != 0 && (due_.first().round - round_) * period_ < wait)
            return;
        advance(std::max<Ticks>(wait + period_ - 1, 0) / period_);
        endTransfer();
    }
}

TimedOrder::Work& TimedOrder::beginWait(unsigned tasklet, unsigned account) {
    note(tasklet, ActivityLog::kRunning, now_);
    Work& work = work_[tasklet];
    work.account = account;
    work.sinceRound = round_;
    work.sinceShare = share_;
    work.since = now_;
    return work;
}

void TimedOrder::transfer(unsigned tasklet, unsigned account, dpu::Address mram, std::uint32_t size) {
    Work& work = beginWait(tasklet, account);
    const auto busy = static_cast<Ticks>(dpu::cyclesOfDma(mram, size) * kTicks);
    note(ActivityLog::kEngine, ActivityLog::kIdle, now_);
    engineFree_ = std::max(engineFree_, now_) + busy;
    note(ActivityLog::kEngine, ActivityLog::kDma, engineFree_);
    engine_ += busy;
    work.until = engineFree_ + dpu::kCyclesAfterDma * kTicks;
    work.transferring += busy + dpu::kCyclesAfterDma * kTicks;
    ++work.turns;
    slots_ += kTicks;
    Accounts::Waits& waits = accounts_.waits.edit(account);
    dpu::Address& last = work.lastMram[Accounts::pcOf(account) % work.lastMram.size()];
    waits.engine += busy;
    ++waits.dmas;
    waits.dmaBytes += size;
    waits.forwardDmas += mram - last <= size * dpu::kMaxTasklets ? 1 : 0;
    last = mram;
    transfers_[endOfTransfers_++ % kRing] = tasklet;
    transferring_ |= 1U << tasklet;
    recount(-1, 0);
}

void TimedOrder::endTransfer() {
    const unsigned tasklet = transfers_[firstTransfer_++ % kRing];
    const Work& work = work_[tasklet];
    const Ticks share = (share_ - work.sinceShare) / kTicks;
    accounts_.waits.edit(work.account).dma += share;
    dma_ += share;
    note(tasklet, ActivityLog::kDma, now_);
    transferring_ &= ~(1U << tasklet);
    recount(1, 0);
    // In a full pipeline it comes behind those that are ready already.
    wake(tasklet, round_ + (period_ - dpu::kCyclesBetweenTurns) * kTicks / period_);
}

void TimedOrder::spin(unsigned tasklet, unsigned account, unsigned lock) {
    beginWait(tasklet, account).lock = lock;
    spinning_ |= 1U << tasklet;
    spinnersOn_[lock] |= 1U << tasklet;
    spins_.locks[tasklet] = static_cast<std::int16_t>(lock + 1);
    spins_.turns[tasklet] =
        static_cast<std::int16_t>(static_cast<std::uint64_t>(round_ - 1) % kTicks * kRing + tasklet);
}

Ticks TimedOrder::nextTurnOf(unsigned spinner) const {
    const Ticks since = work_[spinner].sinceRound;
    return round_ + kTicks - static_cast<Ticks>(static_cast<std::uint64_t>(round_ - since) % kTicks);
}

[[gnu::always_inline]] inline Ticks TimedOrder::endSpin(unsigned tasklet) {
    const Work& work = work_[tasklet];
    const Ticks turn = nextTurnOf(tasklet), share = (share_ - work.sinceShare + (turn - round_) * weight_) / kTicks;
    accounts_.waits.edit(work.account).spinning += share;
    accounts_.skippedSpins[work.lock] += (turn - work.sinceRound) / kTicks - 1;
    spun_ += share;
    note(tasklet, ActivityLog::kSpinning, now_);
    spinning_ &= ~(1U << tasklet);
    spinnersOn_[work.lock] &= ~(1U << tasklet);
    spins_.locks[tasklet] = 0;
    return turn;
}

void TimedOrder::wakeNextFor(unsigned lock) {
    static_assert(kTicks * kRing - 1 == INT16_MAX);
    const auto now = static_cast<std::int16_t>(static_cast<std::uint64_t>(round_) % kTicks * kRing),
               wanted = static_cast<std::int16_t>(lock + 1);
    std::int16_t soonest = INT16_MAX; // The wait for its turn, above its number.
    for (unsigned tasklet = 0; tasklet < dpu::kMaxTasklets; ++tasklet) {
        const int others = spins_.locks[tasklet] == wanted ? 0 : INT16_MAX;
        const auto wait = static_cast<std::int16_t>(((spins_.turns[tasklet] - now) & INT16_MAX) | others);
        soonest = wait < soonest ? wait : soonest;
    }
    queue(soonest % kRing, endSpin(soonest % kRing));
}

void TimedOrder::stop(unsigned tasklet, unsigned account) {
    Work& work = beginWait(tasklet, account);
    work.isAsleep = true;
    ++work.turns;
    slots_ += kTicks;
    recount(-1, -1);
}

void TimedOrder::add(unsigned tasklet) {
    Work& work = work_[tasklet];
    if (((running_ | transferring_ | spinning_) >> tasklet & 1) != 0)
        return;
    if (work.isAsleep)
        accounts_.waits.edit(work.account).sleeping += now_ - work.since;
    note(tasklet, work.isAsleep ? ActivityLog::kSleeping : ActivityLog::kIdle, now_);
    work.isAsleep = false;
    recount(1, 1);
    // Just behind the one that has woken it.
    wake(tasklet, round_ + (awake_ == 1 ? 0 : kTicks + kTicks / period_));
}

void TimedOrder::dismiss(unsigned tasklet) {
    if ((spinning_ >> tasklet & 1) != 0)
        wake(tasklet, endSpin(tasklet));
    while ((transferring_ >> tasklet & 1) != 0)
        endTransfer();
    if ((running_ >> tasklet & 1) == 0)
        return;
    due_.remove(tasklet);
    noteWake(tasklet, Course::Wake::kLeaves);
    running_ &= ~(1U << tasklet);
    stop(tasklet, Accounts::ofInstruction(0));
}

void TimedOrder::beginLaunch() {
    launchStart_ = now_;
    engine_ = dma_ = spun_ = 0;
    work_ = {};
}

LaunchTime TimedOrder::endLaunch() {
    constexpr std::uint64_t kLeastPart = 20; ///< A worker has at least this fraction of the busiest one's turns.
    for (unsigned tasklet = 0; tasklet < work_.size(); ++tasklet)
        if (const std::uint32_t bit = 1U << tasklet; ((running_ | transferring_ | spinning_) & bit) != 0)
            note(tasklet,
                 (running_ & bit) != 0    ? ActivityLog::kRunning
                 : (spinning_ & bit) != 0 ? ActivityLog::kSpinning
                                          : ActivityLog::kDma,
                 now_);
    now_ += dpu::kPipelineStages * kTicks;
    const auto inCycles = [](Ticks ticks) { return static_cast<std::uint64_t>(ticks / kTicks); };
    LaunchTime time{inCycles(now_ - launchStart_), 0, inCycles(engine_), inCycles(dma_), inCycles(spun_)};
    const std::uint64_t most = std::ranges::max(work_, {}, &Work::turns).turns;
    for (const Work& work : work_) {
        time.turns += work.turns;
        if (work.turns * kLeastPart < most)
            continue;
        const std::uint64_t alone = work.turns * dpu::kCyclesBetweenTurns + inCycles(work.transferring);
        ++time.workers;
        time.longestWork = std::max(time.longestWork, alone);
        time.meanWork += alone;
    }
    time.meanWork /= std::max(time.workers, 1U);
    return time;
}

} // namespace dpucheck::simulator
