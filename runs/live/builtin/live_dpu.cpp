#include "live/builtin/live_dpu.h"

#include "check/trace_names.h"
#include "live/process/host_command.h"
#include "simulator/host/log.h"
#include "simulator/host/refusal.h"
#include "simulator/libdpu/wire.h"

namespace dpucheck::live {
namespace {

using NoteKind = adapters::HostNote::Kind;

std::uint64_t whereOf(const dpu::Span& span) {
    return span.begin + (span.space == dpu::Space::Mram ? dpu::kMramBase : 0);
}

/// The tests hold the simulator to the vendor's records in the vendor's order, and the clock to its plain model.
simulator::Schedule defaultOrder() {
    const std::string oracle = environmentValue("DPUCHECK_TEST_ORDER");
    if (oracle == "vendor")
        return simulator::QueueOrder();
    return oracle == "turns" ? simulator::Schedule(simulator::TurnClock()) : simulator::TimedOrder();
}

} // namespace

/// A host call's hold on the DPU. A launch under way makes room for it.
class LiveDpu::Turn {
public:
    explicit Turn(LiveDpu& dpu) : dpu_(dpu) {
        ++dpu.waitingCalls_;
        dpu.mutex_.lock();
        if (--dpu.waitingCalls_ == 0)
            dpu.waitingCalls_.notify_all();
    }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() {
        dpu_.endsRun_ = dpu_.trace_.endsRun();
        dpu_.mutex_.unlock();
    }

private:
    LiveDpu& dpu_;
};

LiveDpu::LiveDpu(LiveTrace trace, std::uint32_t place, const ScheduleOfRun& schedule, Timekeeper& timekeeper)
    : trace_(std::move(trace)), place_(place), seed_(schedule.seed),
      name_(
          check::dpuNameOf(check::traceNameOf(place / simulator::wire::kFullRank, place % simulator::wire::kFullRank))),
      timekeeper_(timekeeper) {
    if (schedule.fetches)
        fetches_ = &(*schedule.fetches)[place];
    if (schedule.reference && schedule.reference->contains(place))
        reference_ = &schedule.reference->at(place);
}

void LiveDpu::retire() {
    while (true) {
        std::unique_lock waiting(stateMutex_);
        stateChanged_.wait(waiting, [&] { return state_ != State::Running; });
        waiting.unlock();
        const Turn turn(*this);
        if (state_ == State::Running)
            continue; // Another thread of the host has launched it.
        settleTime();
        dpu_.reset();
        log_ = trace_.hasRun() ? nullptr : log_;
        program_ = nullptr;
        hasFaulted_ = false;
        return setState(State::Idle);
    }
}

simulator::RecordedDpu& LiveDpu::dpu(const dpu::Chip& chip) {
    if (!dpu_)
        dpu_ = std::make_unique<simulator::RecordedDpu>(
            chip, seed_ ? simulator::Schedule(simulator::SeededOrder(*seed_, place_)) : defaultOrder(),
            [this](std::span<const std::byte> bytes) { trace_.feed(bytes); });
    return *dpu_;
}

dpu::Chip LiveDpu::chip(const simulator::Image* image) {
    const Turn turn(*this);
    return dpu_ ? dpu_->processor().chip : image ? image->chip : dpu::Chip();
}

void LiveDpu::load(const LoadedProgram& program, const engine::SharedStack& call) {
    const Turn turn(*this);
    settleTime();
    simulator::RecordedDpu& target = dpu(program.image.chip);
    for (const simulator::Image::Segment& segment : program.image.segments)
        trace_.note({.kind = NoteKind::Load,
                     .stack = call,
                     .span = dpu::spanOf(segment.space, segment.address, segment.bytes.size())},
                    segment.bytes);
    target.load(program.image, program.path);
    program_ = &program;
    if (fetches_)
        fetches_->noteSent(~std::uint64_t{program.number}, {});
}

void LiveDpu::write(const dpu::Span& span, std::span<const std::byte> bytes, const engine::SharedStack& call) {
    const Turn turn(*this);
    simulator::RecordedDpu& target = dpu();
    trace_.note({.kind = NoteKind::CopyTo, .stack = call, .span = span}, bytes);
    target.write(span.space, span.begin, bytes);
    if (fetches_)
        fetches_->noteSent(whereOf(span), bytes);
}

void LiveDpu::noteStray(const engine::StrayBytes& stray) {
    const Turn turn(*this);
    dpu();
    trace_.note({.kind = NoteKind::Stray,
                 .stack = stray.copy,
                 .span = stray.span,
                 .buffer = std::make_shared<const engine::HostBuffer>(stray.buffer)});
}

void LiveDpu::copyIram(dpu::Pc slot, std::span<std::byte> bytes, bool toDpu) {
    const Turn turn(*this);
    for (; !bytes.empty(); bytes = bytes.subspan(dpu::kSlotBytes), ++slot) {
        std::uint64_t word = dpu().processor().code->operations()[slot].encoding;
        if (toDpu) {
            std::memcpy(&word, bytes.data(), sizeof word);
            dpu().writeIram(slot, word & dpu::kWordMask);
        } else {
            std::memcpy(bytes.data(), &word, sizeof word);
        }
    }
}

void LiveDpu::read(const dpu::Span& span, std::span<std::byte> into, const engine::SharedStack& call) {
    const Turn turn(*this);
    simulator::RecordedDpu& source = dpu();
    trace_.note({.kind = NoteKind::CopyFrom, .stack = call, .span = span});
    source.read(span.space, span.begin, into);
    // Times differ from schedule to schedule, and may be anywhere in what is fetched.
    if (fetches_ && fetches_->noteFetched(whereOf(span), into, reference_) && !source.processor().hasReadCounter)
        trace_.note({.kind = NoteKind::FetchDiffers, .span = span, .seed = seed_.value_or(0)});
}

std::string LiveDpu::readLog() {
    const Turn turn(*this);
    if (!program())
        throw simulator::Refusal(simulator::wire::kNoLog, "a read of the log before any program is loaded");
    std::string text = simulator::readLog(dpu(), program()->image);
    if (fetches_)
        fetches_->noteFetched(UINT32_MAX, std::as_bytes(std::span(text)), reference_);
    return text;
}

simulator::TimedOrder* LiveDpu::clock() {
    return dpu_ ? std::get_if<simulator::TimedOrder>(&dpu_->processor().schedule) : nullptr;
}

void LiveDpu::endTimedLaunch() {
    if (!timed_)
        return;
    const auto* oracle = std::get_if<simulator::TurnClock>(&dpu_->processor().schedule);
    simulator::LaunchTime time = clock() ? clock()->endLaunch() : simulator::LaunchTime();
    if (oracle)
        time.cycles = oracle->cycles() - std::exchange(turnClockStart_, oracle->cycles()) + dpu::kPipelineStages;
    unsettledCycles_ += time.cycles;
    timekeeper_.endOnDpu(*std::exchange(timed_, std::nullopt), name_, clock() || oracle ? program() : nullptr, time);
}

void LiveDpu::settleTime() {
    endTimedLaunch();
    if (!clock() || unsettledCycles_ == 0)
        return;
    const simulator::Accounts accounts = std::exchange(clock()->accounts(), {});
    timekeeper_.addAccounts(*program(), accounts, std::exchange(unsettledCycles_, 0));
    for (std::uint32_t lock = 0; lock < accounts.skippedSpins.size(); ++lock)
        if (accounts.skippedSpins[lock] != 0)
            trace_.note({.kind = NoteKind::Spins,
                         .span = dpu::spanOf(dpu::Space::Wram, lock, 0),
                         .count = accounts.skippedSpins[lock]});
}

bool LiveDpu::start(const engine::SharedStack& call, Timekeeper::LaunchId launch) {
    const Turn turn(*this);
    if (hasFaulted_ || !program() || state_ != State::Idle) {
        timekeeper_.endOnDpu(launch, name_, nullptr, {});
        return false;
    }
    trace_.note({.kind = NoteKind::Launch, .stack = call, .launch = launch.second});
    timed_ = launch;
    if (clock()) {
        clock()->logTo(log_);
        clock()->beginLaunch();
    }
    dpu_->start(0, 0);
    setState(State::Running);
    return true;
}

LiveDpu::State LiveDpu::runSlice() {
    for (int calls = 0; (calls = waitingCalls_) != 0;)
        waitingCalls_.wait(calls);
    const std::lock_guard lock(mutex_);
    std::size_t turns = 0;
    while (turns < kTurnsInSlice && dpu_->processor().isRunning() && !endsRun_ && waitingCalls_ == 0) {
        turns += dpu_->run();
        endsRun_ = trace_.endsRun();
    }
    hasFaulted_ = dpu_->processor().hasFaulted;
    if (!dpu_->processor().isRunning())
        endTimedLaunch();
    return endsRun_ ? State::Stuck : dpu_->processor().isRunning() ? State::Running : State::Idle;
}

void LiveDpu::setState(State state) noexcept {
    const std::lock_guard lock(stateMutex_);
    state_ = state;
    stateChanged_.notify_all();
    if (state == State::Idle) {
        ++endedLaunches_;
        wakeSleepers();
    }
}

void LiveDpu::wakeSleepers() noexcept {
    for (const Channel* sleeper : sleepers_)
        sleeper->wake();
}

void LiveDpu::sleep(std::unique_lock<std::mutex>& lock, const Channel& caller, int limit) {
    sleepers_.push_back(&caller);
    lock.unlock();
    const bool isThere = caller.sleep(limit);
    lock.lock();
    std::erase(sleepers_, &caller);
    if (!isThere)
        throw HostGone();
}

void LiveDpu::reserve(const Channel& caller) {
    std::unique_lock lock(stateMutex_);
    while (state_ != State::Idle || isReserved_)
        sleep(lock, caller);
    isReserved_ = true;
}

void LiveDpu::unreserve() noexcept {
    const std::lock_guard lock(stateMutex_);
    isReserved_ = false;
    if (state_ == State::Idle)
        wakeSleepers();
}

void LiveDpu::awaitEnd(const Channel& caller) {
    std::unique_lock lock(stateMutex_);
    for (const std::uint64_t before = endedLaunches_; state_ != State::Idle && endedLaunches_ == before;)
        sleep(lock, caller);
}

void LiveDpu::awaitEndBriefly(const Channel& caller) {
    if (std::unique_lock lock(stateMutex_); state_ != State::Idle)
        sleep(lock, caller, 1);
}

} // namespace dpucheck::live
