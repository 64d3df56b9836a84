#include "live/builtin/simulation.h"

#include "simulator/host/refusal.h"

#include <latch>

namespace dpucheck::live {
namespace {

namespace wire = simulator::wire;

constexpr std::uint32_t kFullRank = wire::kFullRank;
/// The vendor's simulator has so many ranks, which a host that states their size gets when it asks for all.
constexpr std::uint32_t kRanksOfVendor = 64;
/// What all launches that nobody waits for any more may still run.
constexpr std::int64_t kGraceTurns = 100'000'000;

} // namespace

std::vector<wire::DpuHandle> Simulation::allocate(const Channel& owner, std::uint32_t count, bool countsRanks,
                                                  std::uint64_t statedSize) {
    std::unique_lock lock(mutex_);
    // The host before this one in a script must have made room, or ranks would be numbered by chance.
    const auto isLeftOver = [&](const auto& entry) {
        return entry.second.owner != &owner && entry.second.owner->hasHungUp();
    };
    released_.wait(lock, [&] { return isHalted_ || std::ranges::none_of(owned_, isLeftOver); });
    const std::uint32_t rankSize = statedSize == 0 ? kFullRank : std::min<std::uint64_t>(statedSize, kFullRank);
    std::uint64_t wanted = countsRanks ? std::uint64_t{count} * rankSize : count;
    if (count == static_cast<std::uint32_t>(wire::kAllDpus))
        wanted = statedSize == 0
                     ? kFullRank
                     : (kRanksOfVendor - std::min<std::size_t>(rankSizes_.size(), kRanksOfVendor)) * rankSize;
    if (wanted == 0 || wanted + owned_.size() > wire::kMostDpus)
        throw simulator::Refusal(
            wire::kCannotAllocate,
            base::concat("an allocation of ", base::counted(static_cast<std::int64_t>(wanted), "DPU"), " while ",
                         owned_.size(), " are in use; the simulator has 1 to ", static_cast<int>(wire::kMostDpus)));
    std::vector<wire::DpuHandle> handles;
    for (std::uint16_t rank = 0; handles.size() < wanted;) {
        const auto member = static_cast<std::uint16_t>(handles.size() % rankSize);
        while (member == 0 && rankSizes_.contains(rank))
            ++rank;
        ++rankSizes_[rank];
        const std::uint32_t place = rank * kFullRank + member;
        LiveTrace trace(context_.checker, context_.kept, &context_.watch, check::traceNameOf(rank, member));
        LiveDpu& dpu = places_.try_emplace(place, std::move(trace), place, schedule_, timekeeper_).first->second;
        owned_[nextId_] = {&dpu, rank, &owner};
        handles.push_back({nextId_++, rank, member});
    }
    return handles;
}

std::vector<LiveDpu*> Simulation::find(std::span<const std::uint32_t> ids) {
    const std::lock_guard lock(mutex_);
    std::vector<LiveDpu*> dpus;
    for (const std::uint32_t id : ids) {
        const auto found = owned_.find(id);
        if (found == owned_.end())
            throw simulator::Refusal(wire::kInvalidSet, "a call on a DPU that was freed");
        dpus.push_back(found->second.dpu);
    }
    return dpus;
}

void Simulation::release(std::span<const std::uint32_t> ids) {
    std::vector<std::pair<std::uint32_t, LiveDpu*>> leaving;
    std::unique_lock lock(mutex_);
    if (!isEnding_)
        graceTurns_ = kGraceTurns;
    for (const std::uint32_t id : ids)
        if (const auto found = owned_.find(id); found != owned_.end() && unwanted_.insert(found->second.dpu).second)
            leaving.emplace_back(id, found->second.dpu);
    lock.unlock();
    for (const auto& [id, dpu] : leaving)
        dpu->retire();
    lock.lock();
    for (const auto& [id, dpu] : leaving) {
        if (const std::uint16_t rank = owned_.at(id).rank; --rankSizes_[rank] == 0)
            rankSizes_.erase(rank);
        owned_.erase(id);
        unwanted_.erase(dpu);
    }
    released_.notify_all();
}

void Simulation::releaseAllOf(const Channel& owner) {
    const auto isOwners = [&](const auto& entry) { return entry.second.owner == &owner; };
    std::vector<std::uint32_t> ids;
    std::unique_lock lock(mutex_);
    for (const auto& entry : owned_)
        if (isOwners(entry))
            ids.push_back(entry.first);
    lock.unlock();
    release(ids);
    lock.lock(); // Another thread may be freeing some, and `owner` must outlast their entries.
    released_.wait(lock, [&] { return isHalted_ || std::ranges::none_of(owned_, isOwners); });
}

void Simulation::forEach(Dpus dpus, const std::function<void(LiveDpu&)>& work) {
    if (dpus.size() == 1)
        return work(*dpus.front());
    const auto left = std::make_shared<std::latch>(std::ssize(dpus));
    for (LiveDpu* dpu : dpus) {
        try {
            context_.loop.workers().post([this, &work, dpu, left] {
                try {
                    if (!isHalted_)
                        work(*dpu);
                } catch (const std::exception&) {
                    fail();
                }
                left->count_down();
            });
        } catch (const std::bad_alloc&) {
            fail();
            left->count_down();
        }
    }
    left->wait();
}

void Simulation::launch(LiveDpu& dpu, const CallOnDpu& call, Timekeeper::LaunchId id) {
    if (const LiveDpu* none = nullptr;
        (context_.kept || context_.checker.options().timeline) && logged_.compare_exchange_strong(none, &dpu))
        dpu.logTo(&log_);
    if (!dpu.start(call, id))
        return;
    ++launches_;
    try {
        context_.loop.workers().post([this, &dpu] { runOn(dpu); });
    } catch (const std::bad_alloc&) {
        endLaunch(dpu, LiveDpu::State::Stuck);
        throw;
    }
}

void Simulation::runOn(LiveDpu& dpu) noexcept {
    const auto isWanted = [&] {
        const std::lock_guard lock(mutex_);
        return !isEnding_ && !unwanted_.contains(&dpu);
    };
    LiveDpu::State outcome = LiveDpu::State::Stuck;
    try {
        do { // Another worker would have none of the DPU in its cache.
            const bool mayRun = !isHalted_ && (isWanted() || (graceTurns_ -= LiveDpu::kTurnsInSlice) > 0);
            outcome = mayRun ? dpu.runSlice() : LiveDpu::State::Stuck;
        } while (outcome == LiveDpu::State::Running && !context_.loop.workers().hasBacklog());
        if (outcome == LiveDpu::State::Running)
            return context_.loop.workers().post([this, &dpu] { runOn(dpu); });
    } catch (const std::exception&) {
        fail();
        outcome = LiveDpu::State::Stuck;
    }
    endLaunch(dpu, outcome);
}

void Simulation::endLaunch(LiveDpu& dpu, LiveDpu::State outcome) noexcept {
    if (dpu.endsRun())
        stopRun();
    dpu.endLaunch(outcome);
    if (--launches_ == 0 && isEnding_)
        context_.loop.wake();
}

void Simulation::stopRun() noexcept {
    context_.supervisor.stop(RunEnding::Cause::Check);
    context_.loop.wake();
}

void Simulation::heed(Dpus dpus, const Channel& caller) {
    if (!isHalted_ && !context_.watch.hasStoppedOnError() && std::ranges::none_of(dpus, &LiveDpu::endsRun))
        return;
    stopRun();
    caller.awaitHangUp(); // An error would make the host print misleading words before it is ended.
    throw HostGone();
}

void Simulation::fail() noexcept {
    const std::lock_guard lock(mutex_);
    if (!failure_)
        failure_ = std::current_exception();
    isHalted_ = true;
    released_.notify_all();
    stopRun();
}

void Simulation::windDown(bool atOnce) {
    const std::lock_guard lock(mutex_);
    if (!isEnding_.exchange(true))
        graceTurns_ = kGraceTurns;
    if (atOnce)
        isHalted_ = true;
    released_.notify_all();
}

bool Simulation::addTo(RunTally& tally, std::string_view failure, bool isStopped) {
    const auto first = std::ranges::find_if(places_, [](auto& place) { return place.second.trace().hasRun(); });
    try {
        if (!failure.empty() && first != places_.end())
            first->second.trace().note({.kind = adapters::HostNote::Kind::HostFails,
                                        .seed = schedule_.seed.value_or(0),
                                        .failure = std::string(failure)});
        if (isStopped || std::ranges::any_of(places_, [](auto& place) { return place.second.trace().isOverLimit(); })) {
            for (auto& [place, dpu] : places_)
                if (dpu.trace().hasRun()) // All are idle by now; the replay knows which were in a launch.
                    dpu.trace().note({.kind = adapters::HostNote::Kind::Stop});
            host_.noteStop();
        }
        for (auto& [place, dpu] : places_)
            dpu.settleTime();
        timekeeper_.finish(logged_ ? &log_ : nullptr, logged_ ? logged_.load()->name() : "");
    } catch (const base::Error&) {
        fail();
    }
    for (auto& [place, dpu] : places_)
        dpu.trace().addTo(tally);
    host_.addTo(tally);
    try {
        if (failure_)
            std::rethrow_exception(failure_);
    } catch (const std::exception& error) {
        tally.report.problems.push_back({.message = base::messageOf(error)});
    }
    return !failure_;
}

} // namespace dpucheck::live
