#include "engine/execute/calls.h"

#include "engine/execute/allocators.h"
#include "engine/execute/conflicts.h"
#include "engine/execute/copies.h"
#include "engine/execute/dma.h"
#include "engine/execute/own_allocators.h"
#include "engine/execute/uses.h"
#include "engine/replay/launch.h"

namespace dpucheck::engine {
namespace {

/// A real frame of a function that calls has at least 8 bytes.
constexpr std::size_t kDeepest = kWramBytes / 8 + 2;

/// Sets the pc from a call instruction's registers. False if that leaves the program.
bool follow(Replay& replay, Tasklet& tasklet, Pc pc) {
    const Op& op = replay.code->op(pc);
    const Value &left = tasklet.registers[op.left], &right = tasklet.registers[op.right];
    if ((left.undefined | right.undefined) != 0) [[unlikely]]
        useUndefined(replay, tasklet, pc, UseEvent::Purpose::Branch, left.undefined != 0 ? left.origin : right.origin);
    const Pc target = (left.bits + right.bits + op.immediate) % kIramSlots;
    tasklet.pc = target;
    if (target != 0 && target < replay.code->size()) [[likely]] {
        tasklet.registers[op.destination] = {pc + 1U};
        return true;
    }
    using enum FaultEvent::Cause;
    if (op.kind == Op::Kind::Call)
        jumpWild(replay, tasklet, pc, target == 0 ? NullCall : WildCall, target);
    else
        jumpWild(replay, tasklet, pc, op.kind == Op::Kind::Return ? WildReturn : WildJump, target);
    return false;
}

std::vector<const Local*> largestLocals(const MachineState& state, const Tasklet& tasklet) {
    constexpr std::size_t kMostFrames = 32, kMostLocals = 3;
    const std::span<const CallFrame> frames = state.stacks.of(tasklet);
    std::vector<const Local*> locals;
    for (const CallFrame& frame : frames.last(std::min(frames.size(), kMostFrames)))
        if (const Function* function = state.program().code[pcOf(frame.entry)].function)
            for (const Local& local : function->locals) {
                const auto isSame = [&](const Local* other) {
                    return other->name == local.name && other->function == local.function;
                };
                if (!function->runtime && !local.type->isScalar() && local.size > 8 &&
                    std::ranges::none_of(locals, isSame))
                    locals.push_back(&local);
            }
    std::ranges::stable_sort(locals, std::greater(), &Local::size);
    locals.resize(std::min(locals.size(), kMostLocals));
    return locals;
}

void noteStackUse(Replay& replay, Tasklet& tasklet, Site site, Address top, std::uint32_t frameSize) {
    const std::int64_t used = static_cast<std::int32_t>(top - tasklet.stack.base);
    replay.counters.noteStackUse(tasklet, used);
    if (used >= 0 && used <= tasklet.stack.size && (replay.code->wanted().stacks & tasklet.bit) == 0) [[likely]]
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
    if (used > tasklet.stack.size)
        event.locals = largestLocals(replay, tasklet);
    replay.emit(event);
}

void openFrame(Replay& replay, Tasklet& tasklet, const CallFrame& frame) {
    const Span stack = tasklet.stackSpan();
    const Address top = frame.base + frame.size;
    // What lies past the stack is someone else's, and keeps its state.
    const std::int64_t end = std::min<std::int64_t>(top, stack.end);
    for (std::int64_t word = std::max<std::int64_t>(frame.base, stack.begin); word < end; word += 4)
        replay.wram.at(word).value = {replay.wram.at(word).value.bits, ~0U};

    replay.counters.countCall(pcOf(frame.entry), static_cast<std::int32_t>(top - tasklet.stack.base));
    noteStackUse(replay, tasklet, replay.stacks.blameForTop(tasklet), top, frame.size);
}

/// The role for which the heap follows this call. Of the calls within an allocator, that is only `mem_alloc`'s.
Roles allocatorRoleOf(Replay& replay, Tasklet& tasklet, Pc pc, Roles callee) {
    const Roles role = callee & kAllocatorRoles & ~Roles{kHeapOther};
    if (role != kHeapAlloc && (replay.contexts.rolesAt(tasklet.site(pc)) & kAllocatorRoles) != 0)
        return 0;
    const unsigned arguments = (role & (kPoolCreate | kPoolFree | kBuddyRealloc)) != 0 ? 2
                               : (role & ~kBuddyReset) != 0                            ? 1
                                                                                       : 0;
    const bool takesSize = (role & (kHeapAlloc | kBuddyAlloc | kBuddyInit | kPoolCreate)) != 0;
    for (const Value& argument : std::span(tasklet.registers).first(arguments))
        if (argument.undefined != 0)
            useUndefined(replay, tasklet, pc, takesSize ? UseEvent::Purpose::Length : UseEvent::Purpose::Address,
                         argument.origin);
    return role;
}

void enterDivision(Replay& replay, Tasklet& tasklet, Pc pc, Roles callee) {
    replay.objects.accountFor(tasklet.registers[0].tag); // A pointer may be kept scaled.
    for (const Value& half : (callee & kDivide) != 0 ? std::span(tasklet.registers).subspan(1, 1)
                                                     : std::span(tasklet.registers).subspan(2, 2))
        if (half.undefined != 0)
            return useUndefined(replay, tasklet, pc, UseEvent::Purpose::Divisor, half.origin);
}

/// The functions whose return means something, apart from the runtime's allocators.
void leaveFollowed(Replay& replay, Tasklet& tasklet, const CallFrame& frame, Roles roles) {
    if ((roles & kMain) != 0)
        replay.stacks.noteResult(tasklet);
    else if ((roles & kBarrier) != 0)
        replay.barriers.leave(frame.arguments[0], tasklet);
    else if ((roles & kStringCopy) != 0)
        leaveStringCopy(replay, tasklet, frame);
    else if ((roles & kUnalignedWrite) != 0)
        leaveUnalignedWrite(replay, tasklet, frame);
    else if ((roles & kOwnAlloc) != 0)
        leaveOwnAllocator(replay, tasklet, frame);
}

void closeFrame(Replay& replay, Tasklet& tasklet, Site site) {
    const CallFrame frame = *replay.stacks.top(tasklet);
    if (frame.size != 0)
        settleFetches(replay, tasklet, spanOf(Space::Wram, frame.base, frame.size));
    replay.stacks.pop(replay.objects, tasklet, site);
    if (frame.allocatorRole != 0)
        leaveAllocator(replay, tasklet, frame);
    else if (const Roles roles = replay.code->at(pcOf(frame.entry)).entryRoles; roles != 0)
        leaveFollowed(replay, tasklet, frame, roles);
    if (replay.arithmetic.isSteered(tasklet) && (replay.contexts.rolesAt(frame.call) & kArithmetic) == 0)
        replay.arithmetic.spoilResult(tasklet, replay.code->at(pcOf(frame.entry)).entryRoles);
}

} // namespace

void call(Replay& replay, Tasklet& tasklet, Pc pc) {
    if (!follow(replay, tasklet, pc))
        return;
    if (replay.stacks.of(tasklet).size() == kDeepest) [[unlikely]] {
        jumpWild(replay, tasklet, pc, FaultEvent::Cause::TooDeep);
        return;
    }
    const Pc target = tasklet.pc;
    const SlotFacts& callee = replay.code->at(target);
    if (replay.code->wanted().call) {
        const Function* function = replay.program().code[target].function;
        CallEvent event;
        event.name = function != nullptr ? std::string_view(function->name) : "";
        event.depth = replay.stacks.of(tasklet).size() + 1;
        std::ranges::transform(std::span(tasklet.registers).first(event.arguments.size()), event.arguments.begin(),
                               &Value::bits);
        replay.emit(event, tasklet, pc);
    }
    Roles allocatorRole = 0;
    if ((callee.entryRoles & kMultiply) != 0)
        replay.arithmetic.noteFactors(tasklet);
    else if ((callee.entryRoles & kAllocatorRoles) != 0)
        allocatorRole = allocatorRoleOf(replay, tasklet, pc, callee.entryRoles);
    else if ((callee.entryRoles & (kDivide | kWideDivide)) != 0)
        enterDivision(replay, tasklet, pc, callee.entryRoles);
    else if ((callee.entryRoles & kCopyingRoles) != 0 && replay.code->at(pc).isUsers)
        enterCopy(replay, tasklet, pc, callee.entryRoles);
    if ((replay.contexts.rolesAt(tasklet.site(pc)) & kBuddyRealloc) != 0) [[unlikely]]
        noteCallOfRealloc(replay, tasklet, callee.entryRoles);

    Value& stackPointer = tasklet.registers[kStackPointer];
    const CallFrame& frame = replay.stacks.push(replay.contexts, tasklet, pc, callee, allocatorRole);
    if (stackPointer.undefined == 0) { // Start-up code may call before it has a stack.
        stackPointer.tag = ObjectTable::stackTag(tasklet.id);
        openFrame(replay, tasklet, frame);
    }
    if (allocatorRole != 0)
        enterAllocator(replay, tasklet);
    else if ((callee.entryRoles & kOwnAllocatorRoles) != 0)
        enterOwnAllocator(replay, tasklet);
}

void returnFromCall(Replay& replay, Tasklet& tasklet, Pc pc) {
    if (!follow(replay, tasklet, pc))
        return;
    const std::span<const CallFrame> frames = replay.stacks.of(tasklet);
    const auto caller = std::find_if(frames.rbegin(), frames.rend(),
                                     [&](const CallFrame& frame) { return pcOf(frame.call) + 1U == tasklet.pc; });
    // No match: r23 held the target of a switch, or the return address was overwritten.
    if (caller == frames.rend())
        return;
    const Site site = tasklet.site(pc);
    for (auto count = caller - frames.rbegin(); count >= 0; --count)
        closeFrame(replay, tasklet, site);
    tasklet.registers[kStackPointer].tag = ObjectTable::stackTag(tasklet.id);
}

void jump(Replay& replay, Tasklet& tasklet, Pc pc) {
    follow(replay, tasklet, pc);
}

Tag frameAddressTag(Replay& replay, Tasklet& tasklet, Pc pc, Address address) {
    const Tag stackTag = ObjectTable::stackTag(tasklet.id);
    if (replay.stacks.top(tasklet) == nullptr)
        return stackTag;
    if (const Tag known = replay.stacks.objectTakenAt(tasklet, pc))
        return known;
    const CallFrame& frame = *replay.stacks.top(tasklet);
    const Address pointer = frame.stackPointer;
    if (address - replay.code->op(pc).immediate != pointer || !replay.code->at(pcOf(frame.entry)).frameKnown)
        return stackTag;

    Tracked tracked{.object = {.kind = Object::Kind::Stack,
                               .owner = tasklet.id,
                               .address = frame.base,
                               .size = frame.size,
                               .born = frame.entry},
                    .anchor = pc};
    Span unchecked = tasklet.stackSpan();
    // Arguments in the caller's frame are reached from one another, so only the frame's own locals are bounds.
    if (const Local* local = replay.code->at(pc).local; local != nullptr && address - frame.base < frame.size) {
        tracked.object.variable = local;
        tracked.object.address = pointer + local->frameOffset.value_or(0);
        tracked.object.size = local->size;
        tracked.exact = tracked.object.address == address;
        const Span own = tracked.object.span();
        unchecked = {Space::Wram, std::max(own.begin, unchecked.begin), std::min(own.end, unchecked.end)};
    }
    const Tag tag = replay.objects.create(tracked, unchecked, replay.code->wanted().stackAccess ? 0 : tasklet.bit);
    if (tag == 0)
        return stackTag;
    replay.stacks.addObject(tasklet, pc, tag);
    return tag;
}

void moveStackPointer(Replay& replay, Tasklet& tasklet, Pc pc) {
    Value& stackPointer = tasklet.registers[kStackPointer];
    stackPointer.tag = ObjectTable::stackTag(tasklet.id);
    const CallFrame* frame = replay.stacks.top(tasklet);
    if (frame != nullptr && stackPointer.bits != frame->base && stackPointer.bits != frame->base + frame->size)
        noteStackUse(replay, tasklet, tasklet.site(pc), stackPointer.bits, 0);
}

} // namespace dpucheck::engine
