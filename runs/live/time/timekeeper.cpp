#include "live/time/timekeeper.h"

#include "check/executable.h"
#include "simulator/libdpu/wire.h"

namespace dpucheck::live {
namespace {

constexpr std::uint32_t kDpusInRank = simulator::wire::kFullRank;

std::vector<rules::RunTime::Track> tracksOf(const simulator::ActivityLog& log) {
    using Log = simulator::ActivityLog;
    const auto inCycles = [](simulator::Ticks ticks) { return static_cast<std::uint64_t>(ticks / simulator::kTicks); };
    std::vector<rules::RunTime::Track> tracks;
    for (unsigned index = 0; index < log.tracks().size(); ++index) {
        rules::RunTime::Track track{index == Log::kEngine ? "DMA engine" : base::concat("tasklet ", index)};
        track.stretches.reserve(log.tracks()[index].size());
        for (const auto& [begin, end, spent] : log.tracks()[index])
            if (spent[Log::kIdle] != end - begin && inCycles(begin) != inCycles(end))
                track.stretches.push_back({inCycles(begin),
                                           inCycles(end),
                                           {inCycles(spent[Log::kRunning]), inCycles(spent[Log::kDma]),
                                            inCycles(spent[Log::kSpinning]), inCycles(spent[Log::kSleeping])}});
        if (!track.stretches.empty() || index == Log::kEngine)
            tracks.push_back(std::move(track));
    }
    return tracks;
}

} // namespace

void Timekeeper::beginLaunch(LaunchId id, engine::SharedStack call, std::uint32_t dpus) {
    const std::lock_guard lock(mutex_);
    open_[id] = {std::move(call), begun_++, dpus};
}

void Timekeeper::endOnDpu(LaunchId id, const std::string& dpu, const LoadedProgram* program,
                          const simulator::LaunchTime& time) {
    const std::lock_guard lock(mutex_);
    const auto found = open_.find(id);
    if (found == open_.end())
        return;
    Launch& launch = found->second;
    if (program) {
        ++launch.ran;
        launch.cyclesOfAll += time.cycles;
        time_.dpus[dpu] += time.cycles;
        if (std::tie(time.cycles, launch.slowestDpu) > std::tie(launch.slowest.cycles, dpu)) {
            launch.slowest = time;
            launch.slowestDpu = dpu;
            launch.program = program;
        }
    }
    if (--launch.expected == 0)
        close(id, open_.extract(found).mapped());
}

void Timekeeper::close(LaunchId id, const Launch& launch) {
    if (!launch.program)
        return;
    engine::CostEvent event(engine::EventKind::LaunchTime);
    event.megahertz = time_.megahertz = dpu::megahertzOf(launch.program->image.chip);
    event.cycles = launch.slowest.cycles;
    event.meanCycles = launch.cyclesOfAll / launch.ran;
    event.calls = id.second;
    event.dpus = launch.ran;
    event.bound = boundOf(launch.slowest);
    const double seconds = rules::secondsOf(event.cycles, event.megahertz) + dpu::kSecondsOfLaunchCall;
    ++time_.launchCount;
    time_.cycles += event.cycles;
    if (launch.index < rules::RunTime::kMostLaunches) {
        const engine::HostLine line = launch.call->line();
        time_.launches.resize(std::max(time_.launches.size(), launch.index + 1));
        time_.launches[launch.index] = {event.cycles,          seconds,          event.dpus,
                                        launch.slowestDpu,     event.meanCycles, event.bound,
                                        {line.file, line.line}};
    }
    auto& [program, costs] = programs_[launch.program->number];
    program = launch.program;
    costs.addLaunch(launch.slowest);
    Call& call = calls_[*launch.call];
    call.launches = true;
    ++call.calls;
    call.dpus = std::max(call.dpus, event.dpus);
    call.seconds += rules::secondsOf(event.cycles, event.megahertz);
    call.gain += rules::secondsOf(event.cycles - event.meanCycles, event.megahertz);
    host_.noteCost(*launch.call, event);
}

void Timekeeper::addAccounts(const LoadedProgram& program, const simulator::Accounts& accounts, std::uint64_t cycles) {
    const std::lock_guard lock(mutex_);
    programs_[program.number].first = &program;
    programs_[program.number].second.add(accounts, cycles);
}

void Timekeeper::Call::endSeries() {
    if (series.dpus > 1)
        gain += std::max(0.0, series.seconds - dpu::secondsOfTransfer(series.kind, series.longest,
                                                                      std::min(series.dpus, kDpusInRank)));
    dpus = std::max(dpus, series.dpus);
    series = {};
}

void Timekeeper::addCopy(const engine::SharedStack& call, dpu::Transfer kind, const engine::HostCallEvent& copy,
                         std::uint32_t firstDpu) {
    if (copy.bytes == 0 || copy.dpus == 0)
        return;
    const double seconds = dpu::secondsOfTransfer(kind, copy.bytes, std::min(copy.dpus, kDpusInRank));
    const std::lock_guard lock(mutex_);
    Call& own = calls_[*call];
    ++own.calls;
    own.bytes += copy.bytes * copy.dpus;
    own.seconds += seconds;
    own.dpus = std::max(own.dpus, copy.dpus);
    if (copy.dpus != 1 || firstDpu <= own.series.lastDpu)
        own.endSeries();
    if (copy.dpus == 1)
        own.series = {kind == dpu::Transfer::FromDpus ? kind : dpu::Transfer::ToDpus, own.series.dpus + 1, firstDpu,
                      std::max(own.series.longest, copy.bytes), own.series.seconds + seconds};
}

void Timekeeper::finish(const simulator::ActivityLog* log, const std::string& loggedDpu) {
    for (const auto& [id, launch] : std::exchange(open_, {}))
        close(id, launch);
    if (time_.empty())
        return;
    std::erase_if(time_.launches, [](const rules::RunTime::Launch& launch) { return launch.dpus == 0; });
    time_.seconds = rules::secondsOf(time_.cycles, time_.megahertz) +
                    static_cast<double>(time_.launchCount) * dpu::kSecondsOfLaunchCall;
    const auto inCycles = [&](double seconds) { return static_cast<std::uint64_t>(seconds * time_.megahertz * 1e6); };
    for (auto& [stack, call] : calls_) {
        call.endSeries();
        if (call.launches)
            continue;
        rules::RunTime::Copies& copies = time_.transfers[{stack.line().file, stack.line().line}];
        copies = {copies.calls + call.calls, copies.bytes + call.bytes, copies.seconds + call.seconds};
        time_.transferSeconds += call.seconds;
    }
    const auto tell = [&](const engine::HostStack& stack, engine::CostEvent event) {
        event.megahertz = time_.megahertz;
        event.total = std::max(event.total, inCycles(time_.seconds));
        host_.noteCost(stack, event);
    };
    for (const auto& [number, entry] : programs_)
        if (const check::Executable* executable = checker_.executableOf(entry.first->path, entry.first->image.words))
            entry.second.report(*executable->program, time_, tell);
    for (const auto& [stack, call] : calls_) {
        using Chance = engine::CostEvent::Chance;
        engine::CostEvent event(engine::EventKind::HostTime);
        event.total = call.launches ? 0 : inCycles(time_.seconds + time_.transferSeconds);
        event.cycles = inCycles(call.seconds);
        event.meanCycles = call.launches ? inCycles(call.seconds - call.gain) : 0;
        event.calls = call.calls;
        event.bytes = call.bytes;
        event.dpus = call.dpus;
        tell(stack, event);
        event.chance = call.launches ? Chance::BalancedDpus : Chance::ParallelCopies;
        event.gain = inCycles(call.gain);
        if (event.gain != 0)
            tell(stack, event);
    }
    if (log) {
        time_.timelineDpu = loggedDpu;
        time_.timeline = tracksOf(*log);
    }
    host_.setTime(std::move(time_));
}

} // namespace dpucheck::live
