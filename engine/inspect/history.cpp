#include "engine/inspect/history.h"

#include "base/text.h"
#include "engine/replay/dma.h"

#include <algorithm>
#include <bit>
#include <charconv>

namespace dpucheck::engine {
namespace {

constexpr std::size_t kMostEffects = 6;

/// The scalar at `offset` of a value of this type. Null in a union, which does not say what it holds.
const Type* scalarAtOffset(const Type* type, std::uint32_t offset) {
    for (int depth = 0; type != nullptr && depth < 16; ++depth) {
        if (type->kind == Type::Kind::Array) {
            type = type->element;
            offset = type != nullptr && type->size != 0 ? offset % type->size : 0;
        } else if (type->kind == Type::Kind::Struct) {
            const auto member = std::ranges::find_if(type->members, [&](const Type::Member& one) {
                return one.type != nullptr && offset >= one.offset && offset - one.offset < one.type->size;
            });
            if (member == type->members.end())
                break;
            offset -= member->offset;
            type = member->type;
        } else {
            return type->kind == Type::Kind::Union ? nullptr : type;
        }
    }
    return nullptr;
}

/// The global whose address is in the access's base register, or is its constant.
const Global* globalIndexedBy(const Core& core, const Tasklet& tasklet, const Instruction& access) {
    const Tag base = tasklet.registers[access.left.reg].tag;
    if ((base & kDistanceTag) == kWeakTag) {
        const auto [anchor, rival] = core.objects.anchorsOf(base);
        return anchor != nullptr && rival == nullptr ? anchor->wram : nullptr;
    }
    return isStrong(base) ? nullptr : core.program->globalAt(Space::Wram, access.offset);
}

/// What lies at the address. Where nothing does, the global array that the access has just run past.
Object objectOrOverrunArray(const Core& core, const Tasklet& tasklet, const Instruction& access) {
    const Address address = tasklet.addressOf(access);
    const Object object = objectAt(core, Space::Wram, address);
    const Global* array = object.kind == Object::Kind::None ? globalIndexedBy(core, tasklet, access) : nullptr;
    if (array == nullptr || array->type == nullptr || array->type->kind != Type::Kind::Array ||
        address - array->address >= 2 * array->size)
        return object;
    return objectAt(core, Space::Wram, array->address);
}

/// A DMA is named by the element at which it starts, not by that element's first member.
std::uint32_t namedBytesOfDma(const Variable& variable) {
    const Type* type = variable.type;
    for (int depth = 0; type != nullptr && type->kind == Type::Kind::Array && depth < 16; ++depth)
        type = type->element;
    return type != nullptr ? type->size : 1;
}

} // namespace

std::string valueInWords(const Type* type, std::uint64_t bits, unsigned size) {
    const unsigned spare = 64 - 8 * size;
    const Type::Kind kind = type != nullptr && type->size == size ? type->kind : Type::Kind::Signed;
    bits = bits << spare >> spare;
    if (kind == Type::Kind::Float && size >= 4) {
        std::array<char, 32> text{};
        char* end =
            size == 4
                ? std::to_chars(text.begin(), text.end(), std::bit_cast<float>(static_cast<std::uint32_t>(bits))).ptr
                : std::to_chars(text.begin(), text.end(), std::bit_cast<double>(bits)).ptr;
        return {text.data(), end};
    }
    if (kind == Type::Kind::Pointer)
        return base::hex(bits);
    return kind == Type::Kind::Unsigned ? base::concat(bits)
                                        : base::concat(static_cast<std::int64_t>(bits << spare) >> spare);
}

void History::observe(const Core& core, const Tasklet& tasklet, Pc pc, std::uint64_t result) {
    const Pc user = core.contexts.userPc(tasklet.site(pc));
    const Scope* scope = core.program->code[user].userScope();
    if (scope == nullptr || scope->at.line == 0)
        return;
    std::deque<Line>& lines = lines_.at(tasklet.id);
    if (lines.empty() || lines.back().at.line != scope->at.line || lines.back().at.file != scope->at.file) {
        if (lines.size() == length_)
            lines.pop_front();
        lines.push_back({user, scope->at, {}});
    }

    const Instruction& instruction = core.code.at(pc).instruction;
    Effect effect{};
    if (instruction.opcode == Opcode::ReadMram || instruction.opcode == Opcode::WriteMram) {
        const Move move = moveOf(tasklet, instruction);
        effect = {objectAt(core, Space::Mram, move.mram), move.mram, move.size, move.toMram, true, true, 0};
    } else if ((instruction.opcode == Opcode::Load || instruction.opcode == Opcode::Store) && user == pc) {
        const Address address = tasklet.addressOf(instruction);
        if (address % instruction.size != 0 || address >= core.chip.wramBytes)
            return;
        const Span bytes = spanOf(Space::Wram, address, instruction.size);
        effect = {objectOrOverrunArray(core, tasklet, instruction),
                  address,
                  instruction.size,
                  instruction.opcode == Opcode::Store,
                  false,
                  true,
                  result};
        if (effect.object.kind == Object::Kind::Stack && effect.object.variable == nullptr)
            return; // A spill.
        if (effect.write) {
            const Value* data = &tasklet.registers[instruction.right.reg];
            effect.value = instruction.pair ? std::uint64_t{data[0].bits} << 32 | data[1].bits
                                            : static_cast<std::int32_t>(tasklet.valueOf(instruction.right));
            const std::uint32_t undefined = data[0].undefined | (instruction.pair ? data[1].undefined : 0);
            effect.defined = undefined << 8 * (4 - std::min(effect.size, 4U)) == 0;
        } else {
            core.wram.forEachWord(bytes.begin, bytes.end, [&](const Cell& cell, std::uint32_t mask) {
                effect.defined &= (cell.value.undefined & mask) == 0;
            });
        }
    } else {
        return;
    }
    if (lines.back().effects.size() == kMostEffects) { // The latest are the ones that led to the finding.
        lines.back().effects.erase(lines.back().effects.begin());
        ++lines.back().further;
    }
    lines.back().effects.push_back(effect);
}

std::string History::inWords(const Effect& effect) {
    const Variable* variable = effect.object.variable;
    const std::string place = variable != nullptr ? pathWithin(*variable, effect.address - effect.object.address,
                                                               effect.dma ? namedBytesOfDma(*variable) : effect.size)
                                                  : base::concat(effect.dma ? "MRAM " : "*", base::hex(effect.address));
    if (effect.dma)
        return base::concat("DMA of ", effect.size, " bytes ", effect.write ? "to " : "from ", place);
    const Type* type =
        variable != nullptr ? scalarAtOffset(variable->type, effect.address - effect.object.address) : nullptr;
    return base::concat(effect.write ? "store " : "load ", place, " = ",
                        effect.defined ? valueInWords(type, effect.value, effect.size) : "undefined");
}

std::vector<HistoryLine> History::of(int tasklet) const {
    std::vector<HistoryLine> result;
    for (const Line& line : lines_.at(tasklet)) {
        HistoryLine& shown = result.emplace_back(HistoryLine{line.pc, {}});
        if (line.further != 0)
            shown.effects.push_back(
                base::concat(line.further, line.further == 1 ? " earlier access" : " earlier accesses"));
        for (const Effect& effect : line.effects)
            shown.effects.push_back(inWords(effect));
    }
    return result;
}

} // namespace dpucheck::engine
