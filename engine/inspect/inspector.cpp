#include "engine/state/machine_state.h"

#include <bit>
#include <set>

namespace dpucheck::engine {
namespace {

bool isScalar(const Variable& variable) {
    const Type* type = variable.type;
    return type != nullptr && type->kind >= Type::Kind::Signed && type->kind <= Type::Kind::Pointer &&
           std::has_single_bit(type->size) && type->size <= 8;
}

std::optional<std::uint64_t> knownContent(const MachineState& state, Address address, unsigned size) {
    if (address % size != 0 || address >= kWramBytes)
        return std::nullopt;
    bool known = true;
    state.wram.forEachWord(address, address + size, [&](const Cell& cell, std::uint32_t mask) {
        known &= (cell.value.undefined & mask) == 0 && !cell.isUnknown();
    });
    const std::uint64_t high = size == 8 ? state.wram.at(address + 4).value.bits : 0;
    const std::uint64_t bits = high << 32 | state.wram.at(address).value.bits >> 8 * (address % 4);
    return known ? std::optional(bits) : std::nullopt;
}

VariableValue valueOf(const Variable& variable, std::uint64_t bits, bool exact) {
    const unsigned spare = 64 - 8 * variable.type->size;
    const auto number = variable.type->kind == Type::Kind::Signed ? static_cast<std::int64_t>(bits << spare) >> spare
                                                                  : static_cast<std::int64_t>(bits << spare >> spare);
    return {variable.name, valueAsC(variable.type, bits, variable.type->size), number, exact};
}

/// `registers` is null in a frame that has called another, whose registers may have been reused.
std::optional<VariableValue> valueOfLocal(const MachineState& state, const Local& local, Pc pc, Address stackPointer,
                                          const Value* registers) {
    if (!isScalar(local))
        return std::nullopt;
    if (local.alwaysInFrame && local.frameOffset) {
        const auto bits = knownContent(state, stackPointer + *local.frameOffset, local.type->size);
        return bits ? std::optional(valueOf(local, *bits, true)) : std::nullopt;
    }
    for (const Local::Residence& residence : local.residences) {
        if (!residence.range.contains(pc))
            continue;
        if (residence.isConstant)
            return valueOf(local, residence.value, false);
        if (registers != nullptr && residence.value >= 0 && residence.value < kZeroRegister &&
            registers[residence.value].undefined == 0 && local.type->size <= 4)
            return valueOf(local, registers[residence.value].bits, false);
    }
    return std::nullopt;
}

} // namespace

const Program& Inspector::program() const {
    return state_.program();
}

std::vector<Pc> Inspector::callStack(Site site) const {
    std::vector<Pc> calls;
    for (; site != kNoSite; site = state_.contexts.callerOf(site))
        calls.push_back(pcOf(site));
    return calls;
}

Pc Inspector::userPc(Site site) const {
    return state_.contexts.userPc(site);
}

bool Inspector::holds(int tasklet, std::string_view mutex) const {
    bool found = false;
    state_.locks.forEach([&](const Lock& lock) {
        if (lock.holder == tasklet && tasklet != kNoTasklet &&
            (lock.kind == LockKind::Mutex || lock.kind == LockKind::Virtual))
            found |= mutex.empty() || lock.name.symbol == mutex || lock.name.family() == mutex;
    });
    return found;
}

std::vector<VariableValue> Inspector::variables(int id, Pc pc) const {
    const Tasklet& tasklet = state_.tasklets.at(id);
    const std::span<const CallFrame> frames = state_.stacks.of(tasklet);
    auto frame = frames.rbegin();
    while (frame != frames.rend() && !state_.code->at(pc).isUsers)
        pc = pcOf(frame++->call);
    if (frame == frames.rend() || state_.program().code[pc].function == nullptr)
        return {};
    const Slot& slot = state_.program().code[pc];
    const Value* registers = frame == frames.rbegin() ? tasklet.registers.data() : nullptr;

    std::vector<VariableValue> values;
    std::multiset<std::string_view> locals;
    for (const Local& local : slot.function->locals) {
        if (local.function != slot.userScope()->function || !local.isInScope(pc))
            continue;
        locals.insert(local.name);
        if (auto value = valueOfLocal(state_, local, pc, frame->stackPointer, registers))
            values.push_back(std::move(*value));
    }
    std::erase_if(values, [&](const VariableValue& value) { return locals.count(value.name) > 1; });
    for (const Global& global : state_.program().globals) {
        const bool unique = std::ranges::count(state_.program().globals, global.name, &Global::name) == 1;
        if (global.space != Space::Wram || global.runtime || !isScalar(global) || locals.contains(global.name) ||
            !unique)
            continue;
        if (const auto bits = knownContent(state_, global.address, global.type->size))
            values.push_back(valueOf(global, *bits, true));
    }
    return values;
}

std::vector<HistoryLine> Inspector::history(int tasklet) const {
    return state_.history && tasklet != kNoTasklet ? state_.history->of(tasklet) : std::vector<HistoryLine>{};
}

std::uint32_t Inspector::launch() const {
    return state_.scheduler.launch();
}

} // namespace dpucheck::engine
