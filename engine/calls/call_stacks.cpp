#include "engine/calls/call_stacks.h"

namespace dpucheck::engine {

void CallStacks::startLaunch(ObjectTable& objects, std::span<Tasklet> threads) {
    for (Tasklet& tasklet : threads) {
        boot(objects, tasklet);
        stacks_[tasklet.id].ranMain = false;
        stacks_[tasklet.id].result.reset();
    }
}

void CallStacks::boot(ObjectTable& objects, Tasklet& tasklet) {
    Stack& stack = stacks_[tasklet.id];
    for (const auto& [anchor, tag] : stack.objects)
        objects.kill(tag, kNoSite);
    stack.objects.clear();
    stack.frames.clear();
    tasklet.context = 0;
}

const CallFrame& CallStacks::push(Contexts& contexts, Tasklet& tasklet, Pc pc, const SlotFacts& callee,
                                  Roles allocatorRole) {
    Stack& stack = stacks_[tasklet.id];
    stack.ranMain |= (callee.entryRoles & kMain) != 0;
    const Site call = tasklet.site(pc);
    const Address base = tasklet.registers[kStackPointer].bits;
    tasklet.context = makeSite(contexts.enter(call), 0);
    return stack.frames.emplace_back(
        CallFrame{.call = call,
                  .entry = tasklet.site(tasklet.pc),
                  .base = base,
                  .stackPointer = base + (callee.movesStackPointer ? callee.frameSize : 0),
                  .size = callee.frameSize,
                  .firstObject = static_cast<std::uint32_t>(stack.objects.size()),
                  .allocatorRole = allocatorRole,
                  .arguments = {tasklet.registers[0].bits, tasklet.registers[1].bits, tasklet.registers[2].bits}});
}

void CallStacks::pop(ObjectTable& objects, Tasklet& tasklet, Site site) {
    Stack& stack = stacks_[tasklet.id];
    const CallFrame& frame = stack.frames.back();
    for (; stack.objects.size() > frame.firstObject; stack.objects.pop_back())
        objects.kill(stack.objects.back().second, site);
    tasklet.context = frame.call - pcOf(frame.call);
    stack.frames.pop_back();
}

Site CallStacks::blameForTop(const Tasklet& tasklet) {
    Stack& stack = stacks_[tasklet.id];
    if (stack.frames.back().base <= tasklet.stackSpan().end || stack.blamed == kNoSite)
        stack.blamed = stack.frames.back().entry;
    return stack.blamed;
}

CallFrame* CallStacks::innermost(const Code& code, const Tasklet& tasklet, Roles role) {
    std::vector<CallFrame>& frames = stacks_[tasklet.id].frames;
    const auto found = std::find_if(frames.rbegin(), frames.rend(), [&](const CallFrame& frame) {
        return (code.at(pcOf(frame.entry)).entryRoles & role) != 0;
    });
    return found != frames.rend() ? &*found : nullptr;
}

Tag CallStacks::objectTakenAt(const Tasklet& tasklet, Pc pc) const {
    const Stack& stack = stacks_[tasklet.id];
    for (const auto& [anchor, tag] : std::span(stack.objects).subspan(stack.frames.back().firstObject))
        if (anchor == pc)
            return tag;
    return 0;
}

} // namespace dpucheck::engine
