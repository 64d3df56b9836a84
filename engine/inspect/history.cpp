#include "engine/inspect/history.h"

#include "base/text.h"
#include "dpu/runtime/names.h"
#include "engine/inspect/scalars.h"
#include "engine/state/machine_state.h"

#include <algorithm>

namespace dpucheck::engine {
namespace {

constexpr std::size_t kMostEffects = 6;

/// The global whose address is in the access's base register, or is its constant.
const Global* globalIndexedBy(const MachineState& state, const Tasklet& tasklet, const Instruction& access) {
    const Tag base = tasklet.registers[access.left.reg].tag;
    if ((base & kDistanceTag) == kWeakTag) {
        const auto [anchor, rival] = state.objects.anchorsOf(base);
        return anchor != nullptr && rival == nullptr ? anchor->wram : nullptr;
    }
    return isStrong(base) ? nullptr : state.program().globalAt(Space::Wram, access.offset);
}

/// What lies at the address. Where nothing does, the global array that the access has just run past.
Object objectOrOverrunArray(const MachineState& state, const Tasklet& tasklet, const Instruction& access) {
    const Address address = tasklet.addressOf(access);
    const Object object = objectAt(state, Space::Wram, address);
    const Global* array = object.kind == Object::Kind::None ? globalIndexedBy(state, tasklet, access) : nullptr;
    if (array == nullptr || !array->is(Type::Kind::Array) || address - array->address >= 2 * array->size)
        return object;
    return objectAt(state, Space::Wram, array->address);
}

} // namespace

void History::observe(const MachineState& state, const Tasklet& tasklet, Pc pc, std::uint64_t result) {
    const Pc user = state.contexts.userPc(tasklet.site(pc));
    const Scope* scope = state.program().code[user].userScope();
    if (scope == nullptr || scope->at.line == 0)
        return;
    std::deque<Line>& lines = lines_.at(tasklet.id);
    if (lines.empty() || lines.back().at.line != scope->at.line || lines.back().at.file != scope->at.file) {
        if (lines.size() == length_)
            lines.pop_front();
        lines.push_back({{user}, scope->at});
    }

    const Instruction& instruction = state.code->at(pc).instruction;
    HistoryLine::Effect effect;
    if (instruction.opcode == Opcode::ReadMram || instruction.opcode == Opcode::WriteMram) {
        const Move move = tasklet.moveOf(instruction);
        effect = {objectAt(state, Space::Mram, move.mram), move.mram, move.size, move.toMram, true, true, 0};
        if (move.mram >= state.program().mramHeapStart && move.mram < state.chip.mramBytes)
            effect.name = base::concat(dpu::name::kMramHeap, '+', move.mram - state.program().mramHeapStart);
    } else if ((instruction.opcode == Opcode::Load || instruction.opcode == Opcode::Store) && user == pc) {
        const Address address = tasklet.addressOf(instruction);
        if (address % instruction.size != 0 || address >= state.chip.wramBytes)
            return;
        const Span bytes = spanOf(Space::Wram, address, instruction.size);
        effect = {objectOrOverrunArray(state, tasklet, instruction),
                  address,
                  instruction.size,
                  instruction.opcode == Opcode::Store,
                  false,
                  true,
                  result};
        if (effect.object.kind == Object::Kind::Stack && effect.object.variable == nullptr)
            return; // A spill.
        if (effect.object.variable == nullptr)
            effect.name = nameInSource(state, tasklet, pc, address);
        if (!effect.name.empty())
            effect.type = state.code->at(pc).access->type();
        if (effect.write) {
            const Value* data = &tasklet.registers[instruction.right.reg];
            effect.value = tasklet.dataOf(instruction);
            const std::uint32_t undefined = data[0].undefined | (instruction.pair ? data[1].undefined : 0);
            effect.defined = undefined << 8 * (4 - std::min(effect.size, 4U)) == 0;
        } else {
            state.wram.forEachWord(bytes.begin, bytes.end, [&](const Cell& cell, std::uint32_t mask) {
                effect.defined &= (cell.value.undefined & mask) == 0;
            });
        }
    } else {
        return;
    }
    if (lines.back().effects.size() == kMostEffects) { // The latest are the ones that led to the finding.
        lines.back().effects.erase(lines.back().effects.begin());
        ++lines.back().earlier;
    }
    lines.back().effects.push_back(effect);
}

std::vector<HistoryLine> History::of(int tasklet) const {
    return {lines_.at(tasklet).begin(), lines_.at(tasklet).end()};
}

} // namespace dpucheck::engine
