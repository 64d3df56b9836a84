#include "engine/memory/memory_map.h"

#include "engine/state/machine_state.h"

namespace dpucheck::engine {

Object objectOf(const Global& global) {
    return {.kind = Object::Kind::Global,
            .space = global.space,
            .address = global.address,
            .size = global.size,
            .variable = &global};
}

Object wholeStack(const Tasklet& owner) {
    return {.kind = Object::Kind::Stack, .owner = owner.id, .address = owner.stack.base, .size = owner.stack.size};
}

Object stackObjectAt(const MachineState& state, const Tasklet& owner, Address address) {
    Object object = wholeStack(owner);
    Pc pc = owner.nextPc();
    const std::span<const CallFrame> frames = state.stacks.of(owner);
    for (auto frame = frames.rbegin(); frame != frames.rend(); pc = pcOf(frame++->call)) {
        if (address - frame->base >= frame->size)
            continue;
        object.born = frame->entry;
        object.address = frame->base;
        object.size = frame->size;
        const Address pointer = frame->stackPointer;
        const Function* function = state.program().code[pcOf(frame->entry)].function;
        if (const Local* local =
                function != nullptr ? localAt(*function, std::int64_t{address} - pointer, pc) : nullptr) {
            object.variable = local;
            object.address = pointer + local->frameOffset.value_or(0);
            object.size = local->size;
        }
        break;
    }
    return object;
}

bool isAboveLiveFrames(const MachineState& state, const Tasklet& owner, Address address) {
    const CallFrame* top = state.stacks.top(owner);
    if (top == nullptr)
        return state.stacks.ranMain(owner);
    return state.code->at(pcOf(top->entry)).frameKnown &&
           address >= std::max(top->base + top->size, owner.registers[kStackPointer].bits);
}

Object objectAt(const MachineState& state, Space space, Address address) {
    if (const Global* global = state.program().globalAt(space, address))
        return objectOf(*global);
    if (space != Space::Wram)
        return {.space = space};
    if (address >= state.program().heapStart)
        return state.heap.objectAt(state.objects, address);
    const int owner = stackOwner(state, address);
    return owner == kNoTasklet ? Object{} : stackObjectAt(state, state.tasklets[owner], address);
}

int stackOwner(const MachineState& state, Address address) {
    for (unsigned id = 0; id < kMaxTasklets; ++id)
        if (address - state.program().stacks[id].base < state.program().stacks[id].size)
            return static_cast<int>(id);
    return kNoTasklet;
}

} // namespace dpucheck::engine
