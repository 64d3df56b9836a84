#include "engine/inspect/scalars.h"

#include "base/text.h"
#include "engine/state/machine_state.h"

namespace dpucheck::engine {
namespace {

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

} // namespace

std::optional<UserFrame> userFrameOf(const MachineState& state, const Tasklet& tasklet, Pc pc) {
    const std::span<const CallFrame> frames = state.stacks.of(tasklet);
    auto frame = frames.rbegin();
    while (frame != frames.rend() && !state.code->at(pc).isUsers)
        pc = pcOf(frame++->call);
    if (frame == frames.rend() || state.program().code[pc].function == nullptr)
        return std::nullopt;
    return UserFrame{pc, frame->stackPointer, frame == frames.rbegin() ? tasklet.registers.data() : nullptr};
}

std::optional<Scalar> scalarIn(const MachineState& state, const Type& type, Address address) {
    const std::optional<std::uint64_t> bits =
        std::has_single_bit(type.size) && type.size <= 8 ? knownContent(state, address, type.size) : std::nullopt;
    return bits ? std::optional(Scalar{numberOf(type, *bits)}) : std::nullopt;
}

std::optional<Scalar> scalarOf(const MachineState& state, const UserFrame& frame, NamedVariable named) {
    const Type* type = named.variable->type;
    if (type == nullptr || !type->isScalar() || !std::has_single_bit(type->size) || type->size > 8)
        return std::nullopt;
    const auto inMemory = [&](Address address) { return scalarIn(state, *type, address); };
    if (const Global* global = named.global())
        return global->space == Space::Wram ? inMemory(global->address) : std::nullopt;
    const Local& local = *named.local();
    if (local.alwaysInFrame && local.frameOffset)
        return inMemory(frame.stackPointer + *local.frameOffset);
    for (const Local::Residence& residence : local.residences) {
        if (!residence.range.contains(frame.pc))
            continue;
        if (residence.isConstant)
            return Scalar{numberOf(*type, residence.value), Scalar::Source::Constant};
        if (frame.registers != nullptr && frame.registers[residence.value].undefined == 0)
            return Scalar{numberOf(*type, frame.registers[residence.value].bits), Scalar::Source::Register};
    }
    return std::nullopt;
}

std::string nameInSource(const MachineState& state, const Tasklet& tasklet, Pc pc, Address address) {
    const AccessPath* path = state.code->at(pc).access;
    if (path == nullptr || path->root || path->type()->size != state.code->at(pc).instruction.size)
        return "";
    const std::optional<UserFrame> frame = path->pointer ? userFrameOf(state, tasklet, pc) : std::nullopt;
    const std::optional<Scalar> pointer = frame ? scalarOf(state, *frame, path->pointer) : std::nullopt;
    const std::int64_t offset = pointer ? address - pointer->number : -1;
    if (offset < 0 || (state.code->at(pc).isOptimised && !path->steps.front().isConstant &&
                       pointer->source == Scalar::Source::Constant))
        return path->isCertain ? path->text : "";
    const Type array{Type::Kind::Array, kWramBytes, path->top};
    const std::string& name = path->pointer.variable->name;
    const std::string whole = pathWithin({name, &array}, offset, path->type()->size);
    const std::string first = name + "[0].";
    return whole.starts_with(first) ? base::concat(name, "->", whole.substr(first.size())) : whole;
}

} // namespace dpucheck::engine
