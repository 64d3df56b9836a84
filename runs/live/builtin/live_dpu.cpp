#include "live/builtin/live_dpu.h"

#include "adapters/script/checksum.h"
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

adapters::HostNote noteOf(NoteKind kind, const CallOnDpu& call, const dpu::Span& span) {
    return {.kind = kind, .stack = call.stack, .span = span, .call = call.number, .extents = call.extents};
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
    trace_.keepAsScript();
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
    if (!dpu_) {
        trace_.keep(adapters::script::Allocation{chip});
        dpu_ = std::make_unique<simulator::RecordedDpu>(
            chip, seed_ ? simulator::Schedule(simulator::SeededOrder(*seed_, place_)) : defaultOrder(),
            std::bind_front(&LiveDpu::takeRecords, this));
    }
    return *dpu_;
}

void LiveDpu::takeRecords(std::span<const std::byte> bytes) {
    if (adapters::script::Entry* entry = std::exchange(stretch_, nullptr)) {
        std::get<adapters::script::Stretch>(*entry).checksum = adapters::checksumOfRecords(bytes);
        trace_.keep(*entry);
    }
    trace_.feed(bytes);
}

dpu::Chip LiveDpu::chip(const simulator::Image* image) {
    const Turn turn(*this);
    return dpu_ ? dpu_->processor().chip : image ? image->chip : dpu::Chip();
}

void LiveDpu::load(const LoadedProgram& program, const simulator::Delivery& delivery, const CallOnDpu& call) {
    const Turn turn(*this);
    settleTime();
    simulator::RecordedDpu& target = dpu(program.image.chip);
    for (const simulator::Parcel& segment : delivery.segments)
        trace_.note(noteOf(NoteKind::Load, call, segment.span), &segment);
    trace_.keepProgram(delivery);
    target.load(delivery);
    program_ = &program;
    if (fetches_)
        fetches_->noteSent(~std::uint64_t{program.number}, 0);
}

void LiveDpu::write(const simulator::Parcel& parcel, const CallOnDpu& call) {
    const Turn turn(*this);
    simulator::RecordedDpu& target = dpu();
    trace_.note(noteOf(NoteKind::CopyTo, call, parcel.span), &parcel);
    target.write(parcel);
    if (fetches_)
        for (const simulator::Parcel::Piece& piece : parcel.pieces)
            fetches_->noteSent(whereOf(parcel.span), piece.digest.low);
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
            trace_.keep(adapters::script::IramWrite{slot, word & dpu::kWordMask});
            dpu().writeIram(slot, word & dpu::kWordMask);
        } else {
            std::memcpy(bytes.data(), &word, sizeof word);
        }
    }
}

std::uint64_t LiveDpu::fetch(const dpu::Span& span, const simulator::RecordedDpu::Sink& take, const CallOnDpu& call) {
    simulator::RecordedDpu& source = dpu();
    trace_.note(noteOf(NoteKind::CopyFrom, call, span));
    std::uint64_t digest = 0;
    source.read(span, [&](std::span<const std::byte> part) {
        digest = fetches_ ? FetchLog::chained(digest, base::checksumOf(part)) : 0;
        take(part);
    });
    return digest;
}

void LiveDpu::read(const dpu::Span& span, const simulator::RecordedDpu::Sink& take, const CallOnDpu& call) {
    const Turn turn(*this);
    const std::uint64_t digest = fetch(span, take, call);
    // Times differ from schedule to schedule, and may be anywhere in what is fetched.
    if (fetches_ && fetches_->noteFetched(whereOf(span), span.end - span.begin, digest, reference_) &&
        !dpu_->processor().hasReadCounter)
        trace_.note({.kind = NoteKind::FetchDiffers, .span = span, .seed = seed_.value_or(0)});
}

std::string LiveDpu::readLog(std::uint32_t call) {
    const Turn turn(*this);
    if (!program())
        throw simulator::Refusal(simulator::wire::kNoLog, "a read of the log before any program is loaded");
    std::string text = simulator::readLog(dpu().processor().chip, program()->image, [&](const dpu::Span& span) {
        std::string bytes;
        fetch(span, [&](std::span<const std::byte> part) { bytes += base::textOfBytes(part); }, {.number = call});
        return bytes;
    });
    if (fetches_)
        fetches_->noteFetched(UINT32_MAX, text.size(), base::checksumOf(std::as_bytes(std::span(text))), reference_);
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

bool LiveDpu::start(const CallOnDpu& call, Timekeeper::LaunchId launch) {
    const Turn turn(*this);
    if (hasFaulted_ || !program() || state_ != State::Idle) {
        timekeeper_.endOnDpu(launch, name_, nullptr, {});
        return false;
    }
    trace_.note({.kind = NoteKind::Launch, .stack = call.stack, .launch = launch.second, .call = call.number});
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
    thread_local adapters::script::Entry stretch = adapters::script::Stretch();
    simulator::Course& course = std::get<adapters::script::Stretch>(stretch).course;
    while (turns < kTurnsInSlice && dpu_->processor().isRunning() && !endsRun_ && waitingCalls_ == 0) {
        course.clear();
        stretch_ = trace_.isKept() ? &stretch : nullptr;
        turns += dpu_->run(UINT64_MAX, stretch_ ? &course : nullptr);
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
