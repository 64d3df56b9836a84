#include "debug/control/line_map.h"

#include "dpu/isa/instruction.h"

namespace dpucheck::debug {
namespace {

constexpr std::uint32_t kFarthestMove = 10;

bool isSameLine(const engine::Scope* one, const engine::Scope* other) {
    return one->at.line == other->at.line && one->at.file == other->at.file && one->function == other->function;
}

bool isSamePoint(const engine::Scope* one, const engine::Scope* other) {
    return isSameLine(one, other) && one->at.column == other->at.column;
}

/// The first instruction after the prologue, whose rows have no column.
dpu::Pc bodyOf(const engine::Program& program, const engine::Function& function) {
    for (dpu::Pc pc = function.code.begin; pc < function.code.end; ++pc) {
        const engine::Slot& slot = program.code[pc];
        if ((slot.hasLine && slot.scopes.front().at.column != 0) || dpu::decode(slot.word).branches())
            return pc;
    }
    return function.code.begin;
}

} // namespace

LineMap::LineMap(const engine::Program& program) : slots_(program.code.size()) {
    for (std::size_t pc = 0; pc < slots_.size(); ++pc)
        for (const engine::Scope& scope : program.code[pc].scopes)
            if (!scope.runtime)
                slots_[pc].levels.insert(slots_[pc].levels.begin(), &scope);
    for (const engine::Function& function : program.functions)
        if (function.code.begin < function.code.end && function.code.end <= slots_.size() &&
            levelsAt(function.code.begin) != 0)
            follow(program, function);
}

bool LineMap::sharesCall(dpu::Pc one, dpu::Pc other, int level) const {
    const std::vector<const engine::Scope*>&ones = slots_[one].levels, &others = slots_[other].levels;
    return level < std::ssize(ones) && level < std::ssize(others) && ones[level]->function == others[level]->function &&
           std::equal(ones.begin(), ones.begin() + level, others.begin(), isSamePoint);
}

void LineMap::follow(const engine::Program& program, const engine::Function& function) {
    const engine::PcRange code{bodyOf(program, function), function.code.end};
    const FlowGraph graph(program, code.begin, code.end);
    for (dpu::Pc pc = code.begin; pc < code.end; ++pc)
        slots_[pc].isOnLine = (program.code[pc].hasLine || pc == code.begin) && levelsAt(pc) != 0;
    dropHoistedConstants(program, code);
    dropStrays(program, graph, code);

    std::vector<Spot> calls;
    for (dpu::Pc pc = code.begin; pc < code.end; ++pc)
        for (int level = 1; isOnLine(pc) && level < levelsAt(pc); ++level)
            if (std::ranges::none_of(calls,
                                     [&](Spot call) { return call.level == level && sharesCall(call.pc, pc, level); }))
                markResumptions(program, graph, code, calls.emplace_back(Spot{pc, level}));

    noteWay(kCaller, code.begin);
    for (dpu::Pc from = code.begin; from < code.end; ++from)
        if (isOnLine(from))
            for (const dpu::Pc to : graph.firstFrom(graph.after(from), [this](dpu::Pc pc) { return isOnLine(pc); }))
                noteWay(from, to);
}

// A constant that an inlined call needs is often set up once, ahead of all the calls, and keeps its line.
void LineMap::dropHoistedConstants(const engine::Program& program, engine::PcRange code) {
    const auto isConstant = [&](dpu::Pc pc) {
        const dpu::Instruction instruction = dpu::decode(program.code[pc].word);
        return instruction.isComputation() && !instruction.branches() && instruction.left.reg >= dpu::kZeroRegister &&
               instruction.right.reg >= dpu::kZeroRegister;
    };
    for (dpu::Pc pc = code.begin + 1; pc < code.end; ++pc)
        if (levelsAt(pc) > 1 && isConstant(pc))
            for (dpu::Pc other = code.begin; other < code.end && isOnLine(pc); ++other)
                if (isOnLine(other) && std::ranges::equal(slots_[other].levels, slots_[pc].levels, isSameLine) &&
                    !isConstant(other))
                    slots_[pc].isOnLine = false;
}

// Within the loop of an inlined call, the optimiser may leave arithmetic that carries a line of the caller's.
void LineMap::dropStrays(const engine::Program& program, const FlowGraph& graph, engine::PcRange code) {
    for (const FlowGraph::Loop& loop : graph.loops()) {
        const int level = levelsAt(loop.latch) - 1;
        if (level < 1 || !isOnLine(loop.latch))
            continue;
        std::vector<dpu::Pc> strays;
        std::ranges::copy_if(loop.body, std::back_inserter(strays),
                             [&](dpu::Pc pc) { return isOnLine(pc) && !sharesCall(pc, loop.latch, level); });
        const auto isDispensable = [&](dpu::Pc stray) {
            const dpu::Instruction instruction = dpu::decode(program.code[stray].word);
            bool hasLineElsewhere = false;
            for (dpu::Pc pc = code.begin; pc < code.end && !hasLineElsewhere; ++pc)
                hasLineElsewhere = isOnLine(pc) && !loop.body.contains(pc) &&
                                   std::ranges::equal(slots_[pc].levels, slots_[stray].levels, isSameLine);
            return stray != code.begin && instruction.isComputation() && !instruction.branches() && hasLineElsewhere;
        };
        if (std::ranges::all_of(strays, isDispensable))
            for (const dpu::Pc stray : strays)
                slots_[stray].isOnLine = false;
    }
}

// The code of an inlined call is mixed with its caller's. A call begins where its code is first met, in the function or
// in a round of a loop around it, and at the copies of that instruction which unrolling has made.
void LineMap::markResumptions(const engine::Program& program, const FlowGraph& graph, engine::PcRange code, Spot call) {
    const auto isInside = [&](dpu::Pc pc) { return isOnLine(pc) && sharesCall(pc, call.pc, call.level); };
    std::vector<dpu::Pc> starts{code.begin};
    for (const FlowGraph::Loop& loop : graph.loops())
        if (std::ranges::any_of(loop.body, [&](dpu::Pc pc) {
                return isOnLine(pc) && !isInside(pc) && (pc == loop.latch || graph.after(pc).size() > 1);
            }))
            starts.push_back(loop.head);
    const std::set<dpu::Pc> firsts = graph.firstFrom(starts, isInside);
    for (dpu::Pc pc = code.begin; pc < code.end; ++pc) {
        const auto isCopyOf = [&](dpu::Pc first) {
            return isSamePoint(&program.code[pc].scopes.front(), &program.code[first].scopes.front()) &&
                   dpu::decode(program.code[pc].word).opcode == dpu::decode(program.code[first].word).opcode;
        };
        if (isInside(pc) && std::ranges::none_of(firsts, isCopyOf))
            slots_[pc].resumedCalls.insert(call.level);
    }
}

void LineMap::noteWay(dpu::Pc from, dpu::Pc to) {
    const Arrival way = arrival(from, to);
    Slot& slot = slots_[to];
    slot.isCertain = !std::exchange(slot.isReached, true) || (slot.isCertain && way == slot.most);
    slot.most = {std::min(slot.most.line, way.line), std::min(slot.most.call, way.call)};
}

LineMap::Arrival LineMap::arrival(dpu::Pc from, dpu::Pc to) const {
    if (!isOnLine(to))
        return {};
    if (from >= slots_.size())
        return {0, 0};
    const Slot& slot = slots_[to];
    Arrival arrival;
    for (int level = levelsAt(to) - 1; level >= 0; --level) {
        const bool isWithin = sharesCall(from, to, level);
        if (!isWithin && !slot.resumedCalls.contains(level))
            arrival.call = level;
        if (!isWithin || !isSameLine(slots_[from].levels[level], slot.levels[level]))
            arrival.line = level;
    }
    return arrival;
}

std::optional<LineMap::Arrival> LineMap::certainArrivalAt(dpu::Pc pc) const {
    if (!isOnLine(pc))
        return Arrival();
    return slots_[pc].isCertain && slots_[pc].isReached ? std::optional(slots_[pc].most) : std::nullopt;
}

std::vector<LineMap::Spot> LineMap::spotsOfLine(const std::vector<std::uint32_t>& files, std::uint32_t& line) const {
    std::vector<Spot> spots;
    std::uint32_t nearest = line + kFarthestMove;
    for (std::size_t pc = 0; pc < slots_.size(); ++pc)
        for (int level = slots_[pc].most.line; level < std::ssize(slots_[pc].levels); ++level) {
            const engine::Scope& scope = *slots_[pc].levels[level];
            if (scope.at.line < line || scope.at.line > nearest || std::ranges::count(files, scope.at.file) == 0 ||
                (scope.at.line != line && scope.declared.line > line))
                continue;
            if (std::exchange(nearest, scope.at.line) != scope.at.line)
                spots.clear();
            spots.push_back({static_cast<dpu::Pc>(pc), level});
        }
    line = spots.empty() ? line : nearest;
    return spots;
}

std::vector<LineMap::Spot> LineMap::spotsOfFunction(std::string_view name) const {
    std::vector<Spot> spots;
    for (std::size_t pc = 0; pc < slots_.size(); ++pc)
        for (int level = slots_[pc].most.call; level < std::ssize(slots_[pc].levels); ++level)
            if (slots_[pc].levels[level]->function == name && !slots_[pc].resumedCalls.contains(level))
                spots.push_back({static_cast<dpu::Pc>(pc), level});
    return spots;
}

} // namespace dpucheck::debug
