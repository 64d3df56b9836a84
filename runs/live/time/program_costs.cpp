#include "live/time/program_costs.h"

#include "dpu/costs.h"
#include "dpu/isa/instruction.h"
#include "dpu/runtime/functions.h"

#include <cmath>
#include <numeric>

namespace dpucheck::live {
namespace {

using Chance = engine::CostEvent::Chance;
using simulator::Accounts;

std::uint64_t beyond(std::uint64_t one, std::uint64_t other) {
    return one - std::min(one, other);
}

std::uint64_t scaled(double number, double factor) {
    return static_cast<std::uint64_t>(std::llround(number * factor));
}

double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

std::string_view calleeAt(const engine::Program& program, dpu::Pc pc) {
    const dpu::Instruction call = dpu::decode(program.code[pc].word);
    const bool isDirect = call.opcode == dpu::Opcode::Call && call.left.reg == dpu::kZeroRegister &&
                          static_cast<std::size_t>(call.offset) < program.code.size();
    const engine::Function* function = isDirect ? program.code[call.offset].function : nullptr;
    return function ? std::string_view(function->name) : "";
}

} // namespace

engine::Bound boundOf(const simulator::LaunchTime& launch) {
    if (4 * launch.spinning >= launch.cycles)
        return engine::Bound::Locks;
    if (10 * launch.turns >= 8 * launch.cycles && launch.turns >= launch.engine)
        return engine::Bound::Pipeline;
    return 2 * launch.dma >= launch.cycles || 10 * launch.engine >= 8 * launch.cycles ? engine::Bound::Dma
                                                                                      : engine::Bound::Tasklets;
}

struct ProgramCosts::Line {
    engine::HostStack stack;
    rules::RunTime::Cycles cycles;
    std::uint64_t dmas = 0, dmaBytes = 0, forwardDmas = 0;
    std::uint64_t engine = 0, arithmetic = 0, onMutexes = 0; ///< Cycles, as in `cycles`.
    std::string_view callee;
    std::uint64_t inCallee = 0;
};

void ProgramCosts::add(const Accounts& accounts, std::uint64_t cycles) {
    cyclesOfAll_ += cycles;
    if (accounts.running.empty())
        return;
    accounts_.resize(Accounts::pcOf(accounts.running.size() - 1));
    for (std::size_t account = 0; account < accounts.running.size(); ++account) {
        accounts_.running[account] += accounts.running[account];
        if (!accounts.waits.isEdited(account))
            continue;
        const Accounts::Waits& more = accounts.waits[account];
        Accounts::Waits& sum = accounts_.waits.edit(account);
        sum = {sum.dma + more.dma,
               sum.spinning + more.spinning,
               sum.sleeping + more.sleeping,
               sum.engine + more.engine,
               sum.dmas + more.dmas,
               sum.dmaBytes + more.dmaBytes,
               sum.forwardDmas + more.forwardDmas};
    }
}

void ProgramCosts::addLaunch(const simulator::LaunchTime& slowest) {
    slowest_.cycles += slowest.cycles;
    slowest_.turns += slowest.turns;
    slowest_.engine += slowest.engine;
    const auto add = [&](Slack& slack, std::uint64_t cycles) {
        slack.cycles += cycles;
        if (cycles > slack.largest)
            slack = {slack.cycles, cycles, slowest.workers};
    };
    // No order of the same work beats the pipeline or the DMA engine, nor with these tasklets the busiest of them.
    const std::uint64_t least = std::max(slowest.turns, slowest.engine);
    const std::uint64_t leastOfThese = std::min(slowest.cycles, std::max(least, slowest.longestWork));
    if (10 * slowest.spinning >= slowest.cycles)
        add(locks_, beyond(slowest.cycles, leastOfThese));
    if (slowest.workers < dpu::kCyclesBetweenTurns)
        add(fewTasklets_, beyond(leastOfThese, least));
    else if (4 * slowest.longestWork >= 5 * slowest.meanWork)
        add(imbalance_, std::min(beyond(slowest.cycles, least), slowest.longestWork - slowest.meanWork));
}

std::map<rules::RunTime::Place, ProgramCosts::Line> ProgramCosts::linesOf(const engine::Program& program,
                                                                          rules::RunTime& time) const {
    // DPUs work side by side, so the sums over all of them are scaled to the time of the slowest.
    const double toCycles = ratio(slowest_.cycles, cyclesOfAll_) / simulator::kTicks;
    double waiting = 0;
    for (std::size_t account = 0; account < accounts_.waits.size(); ++account)
        waiting += static_cast<double>(accounts_.waits[account].dma + accounts_.waits[account].spinning) * toCycles;
    const double ofRunning = ratio(std::max(0.0, static_cast<double>(slowest_.cycles) - waiting),
                                   std::accumulate(accounts_.running.begin(), accounts_.running.end(), 0.0));
    const auto placeOf = [&](const engine::SourcePoint& point, std::string_view name) {
        return rules::RunTime::Place{point.line != 0 ? program.files.at(point.file) : "", point.line,
                                     std::string(name)};
    };
    std::map<rules::RunTime::Place, Line> lines;
    double running = 0; // Its sum is rounded, so that the errors of many small accounts do not add up.
    const std::size_t end =
        std::min<std::size_t>(accounts_.running.size(), Accounts::ofInstruction(program.code.size()));
    for (std::size_t account = Accounts::ofInstruction(0); account < end; ++account) {
        const Accounts::Waits& waits = accounts_.waits[account];
        const std::uint64_t runningBefore = scaled(running, ofRunning);
        running += static_cast<double>(accounts_.running[account]);
        const rules::RunTime::Cycles cycles{scaled(running, ofRunning) - runningBefore, scaled(waits.dma, toCycles),
                                            scaled(waits.spinning, toCycles),
                                            scaled(waits.sleeping, toCycles / program.taskletCount())};
        const engine::Slot& slot = program.code[Accounts::pcOf(account)];
        const engine::Scope* user = slot.userScope();
        if (accounts_.running[account] == 0)
            continue;
        time.functions[user ? placeOf(user->declared, user->function) : placeOf({}, "(the runtime)")].add(cycles);
        const rules::RunTime::Place place = placeOf(user ? user->at : engine::SourcePoint(), "");
        time.lines[place].add(cycles);
        Line& line = lines[place];
        line.stack = {program.name};
        if (place.line != 0)
            line.stack.frames.push_back({{place.file, place.line}, std::string(user->function)});
        line.cycles.add(cycles);
        line.dmas += waits.dmas;
        line.dmaBytes += waits.dmaBytes;
        line.engine += scaled(waits.engine, toCycles);
        const bool isCall = account == Accounts::ofCall(Accounts::pcOf(account));
        const std::string_view callee = isCall ? calleeAt(program, Accounts::pcOf(account)) : "";
        const dpu::Roles roles = dpu::rolesOf(callee);
        line.forwardDmas += (roles & dpu::kPrint) == 0 ? waits.forwardDmas : 0; // The user cannot join those of printf.
        line.arithmetic += (roles & dpu::kArithmetic) != 0 ? cycles.running : 0;
        line.onMutexes +=
            (roles & (dpu::kWaitingRoles | dpu::kAllocatorRoles | dpu::kPrint)) == 0 ? cycles.spinning : 0;
        if (!callee.empty() && cycles.total() > line.inCallee) {
            line.callee = callee;
            line.inCallee = cycles.total();
        }
    }
    return lines;
}

std::uint64_t ProgramCosts::gainOfLargerDmas(const Line& line, std::uint64_t allRunning) const {
    // Scattered accesses, as of a search or a hash table, cannot be joined.
    if (line.dmas == 0 || 10 * line.forwardDmas < 8 * line.dmas || 2 * line.dmaBytes > line.dmas * dpu::kMaxDmaBytes)
        return 0;
    const std::uint64_t atBest = scaled(line.dmaBytes, dpu::kLeastCyclesForByte * ratio(slowest_.cycles, cyclesOfAll_));
    const std::uint64_t otherTurns = scaled(slowest_.turns, 1 - ratio(line.cycles.running, allRunning));
    const std::uint64_t least = std::max(otherTurns, beyond(slowest_.engine, line.engine) + atBest);
    // With more tasklets waiting than the engine can serve, the wait is the engine's; else it is the line's own.
    const std::uint64_t own =
        std::max(beyond(line.cycles.dma + line.cycles.running, atBest), beyond(line.engine, atBest));
    return std::min(own, beyond(slowest_.cycles, least));
}

void ProgramCosts::report(const engine::Program& program, rules::RunTime& time, const Take& take) const {
    const std::map<rules::RunTime::Place, Line> lines = linesOf(program, time);
    std::uint64_t allRunning = 0, allSpinning = 0;
    const Line* hottest = nullptr;
    for (const auto& [place, line] : lines) {
        allRunning += line.cycles.running;
        allSpinning += line.cycles.spinning;
        if (!hottest || hottest->stack.frames.empty() || line.cycles.total() > hottest->cycles.total())
            hottest = &line;
    }
    for (const auto& entry : lines) {
        const Line& line = entry.second;
        const auto offer = [&](Chance chance, std::uint64_t gain, std::uint32_t workers = 0) {
            engine::CostEvent event;
            event.cycles = line.cycles.total();
            event.running = line.cycles.running;
            event.dma = line.cycles.dma;
            event.spinning = line.cycles.spinning;
            event.sleeping = line.cycles.sleeping;
            event.dmas = line.dmas;
            event.bytes = line.dmaBytes;
            event.callee = line.callee;
            event.tasklets = workers;
            event.chance = chance;
            event.gain = gain;
            if (chance == Chance::None || gain != 0)
                take(line.stack, event);
        };
        offer(Chance::None, 0);
        offer(Chance::MoreTasklets, &line == hottest ? fewTasklets_.cycles : 0, fewTasklets_.workers);
        offer(Chance::BalancedTasklets, &line == hottest ? imbalance_.cycles : 0, imbalance_.workers);
        offer(Chance::LargerDmas, gainOfLargerDmas(line, allRunning));
        offer(Chance::LessLocking, scaled(locks_.cycles, ratio(line.onMutexes, allSpinning)), locks_.workers);
        offer(Chance::CheaperArithmetic, std::min(line.arithmetic, beyond(slowest_.cycles, slowest_.engine)));
    }
}

} // namespace dpucheck::live
