#include "debug/control/line_map.h"

#include "dpu/isa/instruction.h"

#include <set>

namespace dpucheck::debug {
namespace {

constexpr std::uint32_t kFarthestMove = 10;

std::vector<dpu::Pc> successorsOf(const dpu::Instruction& instruction, dpu::Pc pc) {
    const auto next = static_cast<dpu::Pc>(pc + 1);
    if (instruction.conditionUse == dpu::Instruction::Use::Jump)
        return {next, instruction.target};
    if (instruction.opcode != dpu::Opcode::Call || instruction.destination != dpu::kNoRegister)
        return {next};
    if (instruction.left.reg == dpu::kZeroRegister && instruction.right.reg == dpu::kZeroRegister)
        return {static_cast<dpu::Pc>(instruction.offset)};
    return {};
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

void LineMap::follow(const engine::Program& program, const engine::Function& function) {
    const dpu::Pc body = bodyOf(program, function);
    slots_[body].beginning = slots_[body].entered = 0;
    for (dpu::Pc from = body; from < function.code.end; ++from) {
        if (!program.code[from].hasLine && from != body)
            continue;
        const dpu::Instruction instruction = dpu::decode(program.code[from].word);
        std::vector<dpu::Pc> pending = successorsOf(instruction, from);
        // Only a table leads to what follows a jump, unless some other jump does.
        if (pending.empty())
            pending.push_back(from + 1);
        for (std::set<dpu::Pc> seen; !pending.empty();) {
            const dpu::Pc to = pending.back();
            pending.pop_back();
            if (to < body || to >= function.code.end || !seen.insert(to).second)
                continue;
            if (program.code[to].hasLine)
                arrive(slots_[from], slots_[to]);
            else
                std::ranges::copy(successorsOf(dpu::decode(program.code[to].word), to), std::back_inserter(pending));
        }
    }
}

void LineMap::arrive(const Slot& from, Slot& to) {
    const auto isSameLine = [](const engine::Scope* one, const engine::Scope* other) {
        return one->at.line == other->at.line && one->at.file == other->at.file && one->function == other->function;
    };
    const auto level =
        static_cast<int>(std::ranges::mismatch(to.levels, from.levels, isSameLine).in1 - to.levels.begin());
    if (level == std::ssize(to.levels))
        return;
    to.beginning = std::min(to.beginning, level);
    const bool staysInFunction =
        level < std::ssize(from.levels) && from.levels[level]->function == to.levels[level]->function;
    to.entered = std::min(to.entered, staysInFunction ? level + 1 : level);
}

std::vector<LineMap::Spot> LineMap::spotsOfLine(const std::vector<std::uint32_t>& files, std::uint32_t& line) const {
    std::vector<Spot> spots;
    std::uint32_t nearest = line + kFarthestMove;
    for (std::size_t pc = 0; pc < slots_.size(); ++pc)
        for (int level = slots_[pc].beginning; level < std::ssize(slots_[pc].levels); ++level) {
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
        for (int level = slots_[pc].entered; level < std::ssize(slots_[pc].levels); ++level)
            if (slots_[pc].levels[level]->function == name)
                spots.push_back({static_cast<dpu::Pc>(pc), level});
    return spots;
}

} // namespace dpucheck::debug
