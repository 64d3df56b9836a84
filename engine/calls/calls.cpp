#include "engine/calls/calls.h"

#include "base/text.h"
#include "engine/definedness/definedness.h"
#include "engine/ordering/fetches.h"
#include "engine/replay/launch.h"

namespace dpucheck::engine {
namespace {

/// A real frame of a function that calls has at least 8 bytes.
constexpr std::size_t kDeepest = kWramBytes / 8 + 2;

/// Sets the pc from a call instruction's registers. False if that leaves the program.
bool follow(Core& core, Tasklet& tasklet, Pc pc) {
    const Op& op = core.code.op(pc);
    const Value &left = tasklet.registers[op.left], &right = tasklet.registers[op.right];
    if ((left.undefined | right.undefined) != 0) [[unlikely]]
        useUndefined(core, tasklet, pc, UseEvent::Purpose::Branch, left.undefined != 0 ? left.origin : right.origin);
    const Pc target = (left.bits + right.bits + op.immediate) % kIramSlots;
    tasklet.pc = target;
    if (target != 0 && target < core.code.size()) [[likely]] {
        tasklet.registers[op.destination] = {pc + 1U};
        return true;
    }
    const std::string_view what = op.kind == Op::Kind::Return ? "return" : op.kind == Op::Kind::Call ? "call" : "jump";
    jumpWild(core, tasklet, pc,
             target == 0 && op.kind == Op::Kind::Call ? "call through a null function pointer"
                                                      : base::concat(what, " to ", base::hex(0x80000000 + 8 * target),
                                                                     ", which is not in the program's code"));
    return false;
}

void noteStackUse(Core& core, Tasklet& tasklet, Site site, Address top, std::uint32_t frameSize) {
    const std::int64_t used = static_cast<std::int32_t>(top - tasklet.stack.base);
    tasklet.usage.stackPeak = std::max<std::int64_t>(tasklet.usage.stackPeak, used);
    if (used >= 0 && used <= tasklet.stack.size && !tasklet.watchStack) [[likely]]
        return;
    const Span stack = tasklet.stackSpan();
    StackEvent event;
    event.tasklet = tasklet.id;
    event.site = site;
    event.used = used;
    event.capacity = tasklet.stack.size;
    event.frame = frameSize;
    if (used < 0)
        event.excess = {Space::Wram, stack.begin + used, stack.begin};
    else if (used > tasklet.stack.size)
        event.excess = {Space::Wram, stack.end, stack.begin + used};
    core.emit(event);
}

void openFrame(Core& core, Tasklet& tasklet, const CallFrame& frame) {
    const Span stack = tasklet.stackSpan();
    const Address top = frame.base + frame.size;
    // What lies past the stack is someone else's, and keeps its state.
    const std::int64_t end = std::min<std::int64_t>(top, stack.end);
    for (std::int64_t word = std::max<std::int64_t>(frame.base, stack.begin); word < end; word += 4)
        core.wram.at(word).value = {0, ~0U};

    if (frame.base <= stack.end || tasklet.overflow == kNoSite)
        tasklet.overflow = frame.entry;
    Usage::AtPc& usage = core.usage.code[pcOf(frame.entry)];
    ++usage.calls;
    usage.stackPeak = std::max<std::int64_t>(usage.stackPeak, static_cast<std::int32_t>(top - tasklet.stack.base));
    noteStackUse(core, tasklet, tasklet.overflow, top, frame.size);
}

/// The role for which the heap follows this call. Of the calls within an allocator, that is only `mem_alloc`'s.
Roles allocatorRoleOf(Core& core, Tasklet& tasklet, Pc pc, Roles callee) {
    const Roles role = callee & kAllocatorRoles & ~kHeapOther;
    if (role != kHeapAlloc && (core.contexts.rolesAt(tasklet.site(pc)) & kAllocatorRoles) != 0)
        return 0;
    const unsigned arguments = (role & (kPoolCreate | kPoolFree | kBuddyRealloc)) != 0 ? 2
                               : (role & ~kBuddyReset) != 0                            ? 1
                                                                                       : 0;
    const bool takesSize = (role & (kHeapAlloc | kBuddyAlloc | kBuddyInit | kPoolCreate)) != 0;
    for (const Value& argument : std::span(tasklet.registers).first(arguments))
        if (argument.undefined != 0)
            useUndefined(core, tasklet, pc, takesSize ? UseEvent::Purpose::Length : UseEvent::Purpose::Address,
                         argument.origin);
    return role;
}

/// An arithmetic helper that an undefined value has steered returns an undefined result.
void spoilResult(Core& core, Tasklet& tasklet, const CallFrame& frame) {
    std::uint32_t undefined = ~0U;
    if ((core.code.at(pcOf(frame.entry)).entryRoles & kMultiply) != 0) {
        const auto& factors = tasklet.factors;
        const auto isZero = [&](unsigned index) { return (factors[index].bits | factors[index].undefined) == 0; };
        if (core.program->code[pcOf(frame.entry)].function->name == "__mulsi3")
            undefined = isZero(0) || isZero(1) ? 0 : smearedUp(factors[0].undefined | factors[1].undefined);
        else if ((isZero(0) && isZero(1)) || (isZero(2) && isZero(3)))
            undefined = 0;
    }
    for (Value& result : std::span(tasklet.registers).first(2))
        result = {result.bits, undefined, 0, undefined != 0 ? tasklet.helperInput : 0};
    tasklet.helperInput = 0;
}

void closeFrame(Core& core, Tasklet& tasklet, Site site) {
    const CallFrame frame = tasklet.frames.back();
    if (frame.size != 0 && !tasklet.fetches.empty())
        settleFetches(core, tasklet, spanOf(Space::Wram, frame.base, frame.size));
    for (; tasklet.frameObjects.size() > frame.firstObject; tasklet.frameObjects.pop_back())
        core.objects.kill(tasklet.frameObjects.back().second, site);
    tasklet.frames.pop_back();
    tasklet.context = frame.call - pcOf(frame.call);
    if (frame.allocatorRole != 0)
        leaveAllocator(core, tasklet, frame);
    if (tasklet.helperInput != 0 && (core.contexts.rolesAt(frame.call) & kArithmetic) == 0)
        spoilResult(core, tasklet, frame);
}

Address stackPointerIn(const Core& core, const CallFrame& frame) {
    return frame.base + (core.code.at(pcOf(frame.entry)).movesStackPointer ? frame.size : 0);
}

} // namespace

void call(Core& core, Tasklet& tasklet, Pc pc) {
    if (!follow(core, tasklet, pc))
        return;
    if (tasklet.frames.size() == kDeepest) [[unlikely]] {
        jumpWild(core, tasklet, pc, "calls nest deeper than any stack could hold");
        return;
    }
    const Pc target = tasklet.pc;
    const SlotFacts& callee = core.code.at(target);
    if (core.wanted.call) {
        const Function* function = core.program->code[target].function;
        CallEvent event;
        event.name = function != nullptr ? std::string_view(function->name) : "";
        event.depth = tasklet.frames.size() + 1;
        core.emit(event, tasklet, pc);
    }
    Roles allocatorRole = 0;
    if ((callee.entryRoles & kMultiply) != 0)
        std::copy_n(tasklet.registers.begin(), tasklet.factors.size(), tasklet.factors.begin());
    else if ((callee.entryRoles & kAllocatorRoles) != 0)
        allocatorRole = allocatorRoleOf(core, tasklet, pc, callee.entryRoles);
    tasklet.ranMain |= (callee.entryRoles & kMain) != 0;

    Value& stackPointer = tasklet.registers[kStackPointer];
    const Site site = tasklet.site(pc);
    tasklet.context = makeSite(core.contexts.enter(site), 0);
    tasklet.frames.push_back({site,
                              tasklet.site(target),
                              stackPointer.bits,
                              callee.frameSize,
                              static_cast<std::uint32_t>(tasklet.frameObjects.size()),
                              allocatorRole,
                              {tasklet.registers[0].bits, tasklet.registers[1].bits}});
    if (stackPointer.undefined == 0) { // Start-up code may call before it has a stack.
        stackPointer.tag = ObjectTable::stackTag(tasklet.id);
        openFrame(core, tasklet, tasklet.frames.back());
    }
    if (allocatorRole != 0)
        enterAllocator(core, tasklet);
}

void returnFromCall(Core& core, Tasklet& tasklet, Pc pc) {
    if (!follow(core, tasklet, pc))
        return;
    const auto caller = std::find_if(tasklet.frames.rbegin(), tasklet.frames.rend(),
                                     [&](const CallFrame& frame) { return pcOf(frame.call) + 1U == tasklet.pc; });
    // No match: r23 held the target of a switch, or the return address was overwritten.
    if (caller == tasklet.frames.rend())
        return;
    const Site site = tasklet.site(pc);
    for (auto count = caller - tasklet.frames.rbegin(); count >= 0; --count)
        closeFrame(core, tasklet, site);
    tasklet.registers[kStackPointer].tag = ObjectTable::stackTag(tasklet.id);
}

void jump(Core& core, Tasklet& tasklet, Pc pc) {
    follow(core, tasklet, pc);
}

Tag frameAddressTag(Core& core, Tasklet& tasklet, Pc pc, Address address) {
    const Tag stackTag = ObjectTable::stackTag(tasklet.id);
    if (tasklet.frames.empty())
        return stackTag;
    const CallFrame& frame = tasklet.frames.back();
    for (const auto& [anchor, tag] : std::span(tasklet.frameObjects).subspan(frame.firstObject))
        if (anchor == pc)
            return tag;
    const Address pointer = stackPointerIn(core, frame);
    if (address - core.code.op(pc).immediate != pointer || !core.code.at(pcOf(frame.entry)).frameKnown)
        return stackTag;

    Tracked tracked{.object = {.kind = Object::Kind::Stack,
                               .owner = tasklet.id,
                               .address = frame.base,
                               .size = frame.size,
                               .born = frame.entry},
                    .anchor = pc};
    Span unchecked = tasklet.stackSpan();
    // Arguments in the caller's frame are reached from one another, so only the frame's own locals are bounds.
    if (const Local* local = core.code.at(pc).local; local != nullptr && address - frame.base < frame.size) {
        tracked.object.variable = local;
        tracked.object.address = pointer + local->frameOffset.value_or(0);
        tracked.object.size = local->size;
        tracked.exact = tracked.object.address == address;
        const Span own = spanOf(tracked.object);
        unchecked = {Space::Wram, std::max(own.begin, unchecked.begin), std::min(own.end, unchecked.end)};
    }
    const Tag tag = core.objects.create(tracked, unchecked, core.wanted.stackAccess ? 0 : tasklet.bit);
    return tag == 0 ? stackTag : tasklet.frameObjects.emplace_back(pc, tag).second;
}

void moveStackPointer(Core& core, Tasklet& tasklet, Pc pc) {
    Value& stackPointer = tasklet.registers[kStackPointer];
    stackPointer.tag = ObjectTable::stackTag(tasklet.id);
    if (tasklet.frames.empty())
        return;
    const CallFrame& frame = tasklet.frames.back();
    if (stackPointer.bits != frame.base && stackPointer.bits != frame.base + frame.size)
        noteStackUse(core, tasklet, tasklet.site(pc), stackPointer.bits, 0);
}

} // namespace dpucheck::engine
