#pragma once

#include "live/builtin/channel.h"
#include "live/builtin/fetch_log.h"
#include "live/builtin/programs.h"
#include "live/live_trace.h"
#include "live/time/timekeeper.h"
#include "simulator/host/recorded_dpu.h"

#include <condition_variable>

namespace dpucheck::live {

/// How one run of a host orders its tasklets, and what it is compared with. DPUs are known by rank and member.
struct ScheduleOfRun {
    using Fetches = FetchLogs;

    std::optional<std::uint64_t> seed;
    Fetches* fetches = nullptr;         ///< To fill in; null if no run is compared.
    const Fetches* reference = nullptr; ///< Those in the default order.
    bool judgesFailure = false;         ///< A failure of the host is for the rules, since it passes by default.
    bool isControl = false;             ///< It only shows whether the host does again what it did.
};

/// The host's call that something is done for.
struct CallOnDpu {
    engine::SharedStack stack; ///< Null for the copies that read a log.
    std::uint32_t number = 0;
    std::vector<engine::HostExtent> extents; ///< Of this DPU's bytes.
};

/// One place in a rank, whose trace goes on from one allocation to the next. Thread-safe.
class LiveDpu {
public:
    enum class State : std::uint8_t {
        Idle,
        Running,
        Stuck, ///< Its launch is not simulated any further, and never returns.
    };

    /// Long enough to pay for bringing a DPU into the cache, and short enough that all DPUs get on.
    static constexpr std::int64_t kTurnsInSlice = 1 << 18;

    LiveDpu(LiveTrace trace, std::uint32_t place, const ScheduleOfRun& schedule, Timekeeper& timekeeper);

    /// Waits until it does not run, and makes it as new for another allocation.
    void retire();
    /// Null before a load.
    const LoadedProgram* program() const { return program_; }
    /// That of the first program, else of `image`.
    dpu::Chip chip(const simulator::Image* image = nullptr);
    void load(const LoadedProgram& program, const simulator::Delivery& delivery, const CallOnDpu& call);
    void write(const simulator::Parcel& parcel, const CallOnDpu& call);
    /// Of the `write` that follows.
    void noteStray(const engine::StrayBytes& stray);
    /// From the slot on, 8 bytes each.
    void copyIram(dpu::Pc slot, std::span<std::byte> bytes, bool toDpu);
    void read(const dpu::Span& span, const simulator::RecordedDpu::Sink& take, const CallOnDpu& call);
    /// Throws simulator::Refusal.
    std::string readLog(std::uint32_t call);

    /// Returns whether `runSlice` is now due. A DPU that has faulted does not start.
    bool start(const CallOnDpu& call, Timekeeper::LaunchId launch);
    /// Returns how the launch stands, which is for `endLaunch` to make known.
    State runSlice();
    void endLaunch(State outcome) noexcept { setState(outcome); }
    State state() const { return state_; }
    /// Waits until it is idle and no other call has reserved it. These three throw HostGone.
    void reserve(const Channel& caller);
    /// Of the launch under way, if there is one.
    void awaitEnd(const Channel& caller);
    void awaitEndBriefly(const Channel& caller);
    void unreserve() noexcept;
    std::uint32_t place() const { return place_; }
    bool hasFaulted() const { return hasFaulted_; }
    bool endsRun() const { return endsRun_; }

    /// For when no other thread is left.
    LiveTrace& trace() { return trace_; }
    /// Gives the timekeeper what it has not had yet, and the check the spins that have no records.
    void settleTime();
    /// From its next launch on.
    void logTo(simulator::ActivityLog* log) { log_ = log; }
    const std::string& name() const { return name_; }

private:
    class Turn;

    simulator::RecordedDpu& dpu(const dpu::Chip& chip = {});
    void takeRecords(std::span<const std::byte> bytes);
    /// Returns a digest of the bytes, if any run is compared.
    std::uint64_t fetch(const dpu::Span& span, const simulator::RecordedDpu::Sink& take, const CallOnDpu& call);
    simulator::TimedOrder* clock();
    void endTimedLaunch();
    void setState(State state) noexcept;
    void wakeSleepers() noexcept;
    void sleep(std::unique_lock<std::mutex>& lock, const Channel& caller, int limit = -1);

    std::mutex mutex_;
    std::atomic<int> waitingCalls_ = 0;
    LiveTrace trace_;
    std::uint32_t place_;
    std::optional<std::uint64_t> seed_;
    std::string name_;
    Timekeeper& timekeeper_;
    std::optional<Timekeeper::LaunchId> timed_; ///< The launch under way.
    std::uint64_t unsettledCycles_ = 0, turnClockStart_ = 0;
    simulator::ActivityLog* log_ = nullptr;
    FetchLog* fetches_ = nullptr;
    const FetchLog* reference_ = nullptr;
    std::unique_ptr<simulator::RecordedDpu> dpu_;
    adapters::script::Entry* stretch_ = nullptr; ///< While one that is kept runs.

    std::atomic<const LoadedProgram*> program_ = nullptr;
    std::atomic<bool> hasFaulted_ = false, endsRun_ = false;
    std::mutex stateMutex_;
    std::condition_variable stateChanged_;
    std::atomic<State> state_ = State::Idle;
    std::uint64_t endedLaunches_ = 0;
    bool isReserved_ = false;
    std::vector<const Channel*> sleepers_;
};

} // namespace dpucheck::live
