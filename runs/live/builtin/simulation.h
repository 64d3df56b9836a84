#pragma once

#include "adapters/elf/host_lines.h"
#include "live/builtin/channel.h"
#include "live/builtin/live_dpu.h"
#include "live/builtin/live_host.h"
#include "live/record_source.h"
#include "simulator/libdpu/wire.h"

namespace dpucheck::live {

/// The DPUs of one run: who has them, and their launches on the workers. Thread-safe.
class Simulation {
public:
    using Dpus = std::span<LiveDpu* const>;

    Simulation(const SourceContext& context, Programs& programs, const ScheduleOfRun& schedule)
        : context_(context), programs_(programs), schedule_(schedule), host_(context),
          timekeeper_(context.checker, host_) {}

    Programs& programs() { return programs_; }
    adapters::HostLines& hostLines() { return hostLines_; }
    simulator::PagePool& pages() { return pages_; }
    LiveHost& host() { return host_; }
    Timekeeper& timekeeper() { return timekeeper_; }

    /// `count` is of ranks or of DPUs; `statedSize` is that of a rank, or 0. Both throw simulator::Refusal.
    std::vector<simulator::wire::DpuHandle> allocate(const Channel& owner, std::uint32_t count, bool countsRanks,
                                                     std::uint64_t statedSize);
    std::vector<LiveDpu*> find(std::span<const std::uint32_t> ids);
    /// A launch under way gets a bounded time to end.
    void release(std::span<const std::uint32_t> ids);
    void releaseAllOf(const Channel& owner);

    /// Does `work` for each, on the workers.
    void forEach(Dpus dpus, const std::function<void(LiveDpu&)>& work);
    void launch(LiveDpu& dpu, const CallOnDpu& call, Timekeeper::LaunchId id);
    /// Stops the run if one of them asks for that, and then throws HostGone.
    void heed(Dpus dpus, const Channel& caller);

    /// Ends the run, since the exception that is being handled keeps it from being checked.
    void fail() noexcept;
    /// Launches under way get a bounded time to end, or none. The loop is woken when none is left.
    void windDown(bool atOnce);
    bool hasLaunches() const { return launches_ != 0; }
    /// For when no other thread is left. With a `failure` of the host's, it tells the rules of that first; and of
    /// where everything was, if the run `isStopped` or has reached its limit.
    bool addTo(RunTally& tally, std::string_view failure, bool isStopped = false);

private:
    struct Owned {
        LiveDpu* dpu;
        std::uint16_t rank;
        const Channel* owner;
    };

    void runOn(LiveDpu& dpu) noexcept;
    void endLaunch(LiveDpu& dpu, LiveDpu::State outcome) noexcept;
    void stopRun() noexcept;

    SourceContext context_;
    Programs& programs_;
    ScheduleOfRun schedule_;
    adapters::HostLines hostLines_;
    simulator::PagePool pages_;
    LiveHost host_;
    Timekeeper timekeeper_;
    simulator::ActivityLog log_;
    std::atomic<const LiveDpu*> logged_ = nullptr; ///< The first to be launched, if a timeline is wanted.

    std::mutex mutex_;
    std::map<std::uint32_t, LiveDpu> places_;
    std::map<std::uint32_t, Owned> owned_;        ///< By id.
    std::map<std::uint16_t, unsigned> rankSizes_; ///< Of those in use.
    std::uint32_t nextId_ = 0;
    std::set<const LiveDpu*> unwanted_;
    std::condition_variable released_;
    std::exception_ptr failure_;

    std::atomic<std::size_t> launches_ = 0;
    std::atomic<std::int64_t> graceTurns_ = 0;
    std::atomic<bool> isEnding_ = false, isHalted_ = false;
};

} // namespace dpucheck::live
