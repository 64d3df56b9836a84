#include "engine/execute/compute.h"

#include "engine/definedness/definedness.h"
#include "engine/execute/uses.h"

namespace dpucheck::engine {
namespace {

bool pointsNear(const MachineState& state, Tag tag, Address address) {
    const Bounds& bounds = state.objects.boundsOf(tag);
    return bounds.tag == tag && bounds.size != 0 && address - bounds.begin <= bounds.size;
}

Tag tagOfSum(Replay& replay, Tag left, Tag right, Address sum) {
    const Tag shared = left & right & kDistanceTag;
    if (shared == 0 || std::max(left, right) == kDistanceTag)
        return std::max(left, right);
    return shared == kWeakTag ? replay.objects.eitherOf(left, right, sum) : kDistanceTag;
}

Tag tagOfDifference(MachineState& state, const Value& left, const Value& right) {
    if (left.tag != right.tag && (left.tag & kHeapTag) != 0) // An offset may be all that is kept of it.
        state.objects.accountFor(left.tag);
    // One object may start where the other ends.
    const auto starts = [&](const Value& value) {
        return pointsNear(state, value.tag, value.bits) && value.bits == state.objects.boundsOf(value.tag).begin;
    };
    if (left.bits != right.bits && starts(left) && starts(right) && std::min(left.tag, right.tag) >= kWeakTag)
        return kDistanceTag;
    // Either side may have lost its tag, so a length is also told by where the two point.
    if (left.tag == right.tag || pointsNear(state, left.tag, right.bits) || pointsNear(state, right.tag, left.bits))
        return 0;
    if ((right.tag & kStrongTag) != 0)
        return kDistanceTag;
    return (left.tag & right.tag & kWeakTag) != 0 ? kDistanceTag : left.tag;
}

Tag tagOfResult(Replay& replay, Site site, const Op& op, const Instruction& instruction, const Value& left,
                const Value& right, Address result) {
    if (((left.tag | right.tag) >> 24 & op.delicate) == 0)
        return tagOfSum(replay, left.tag & op.keepLeft, (right.tag | op.tag) & op.keepRight, result);
    if (instruction.opcode == Opcode::Sub)
        return tagOfDifference(replay, left, {right.bits | instruction.right.immediate, 0, right.tag});
    if (instruction.opcode == Opcode::Add)
        return tagOfDifference(replay, left, {0 - instruction.right.immediate});
    if (instruction.opcode == Opcode::Xor && instruction.right.immediate == ~0U) // ~p, on the way to q - p - 1
        return kDistanceTag;
    if (instruction.opcode != Opcode::And || instruction.right.reg == kZeroRegister) { // It may be packed, to be kept.
        if ((replay.contexts.rolesAt(site) & (kAllocatorRoles | kCopyingRoles | kPrint)) == 0)
            for (const Tag tag : {left.tag, right.tag})
                replay.objects.accountFor(tag);
        return 0;
    }
    // A mask with the high bits set aligns a pointer; any other takes a number from it.
    const auto aligned = [](const Value& pointer, const Value& mask) {
        return (mask.bits & 0xf000) == 0xf000 ? pointer.tag : 0;
    };
    return std::max(aligned(left, right), aligned(right, left));
}

/// Carries the size that the program asked for to the DMA, past the two instructions that round it.
OriginId originOfSize(MachineState& state, Pc pc, const Value& left, const Value& right) {
    const SlotFacts& facts = state.code->at(pc);
    if (facts.takesDmaSize && left.bits == ~0U) {
        const std::uint32_t size = right.bits & ~0U << facts.roundedBits;
        if (size != right.bits)
            state.verdicts.giveBenefitOfDoubt(*state.code, pc);
        return state.origins.ofAskedSize(static_cast<std::int32_t>(size));
    }
    if (facts.instruction.opcode != Opcode::ShiftLeftAdd || facts.instruction.shift != 24)
        return 0;
    // Failing that, the count of words is all there is.
    return state.origins[right.origin].askedSize
               ? right.origin
               : state.origins.ofAskedSize(static_cast<std::int32_t>(8 * (right.bits + 1)));
}

/// In `x ^ ((x ^ v) & mask)` the undefined bits of x meet themselves. Returns the operand that is x, if this is such a
/// case.
const Value* mergedByXor(const MachineState& state, Pc pc, const Value& left, const Value& right) {
    constexpr Pc kReach = 8;
    const Instruction& instruction = state.code->at(pc).instruction;
    const ValueOrigin &one = state.origins[left.origin], &other = state.origins[right.origin];
    if (instruction.opcode != Opcode::Xor || left.undefined == 0 || right.undefined == 0 ||
        one.address != other.address || one.cause != other.cause)
        return nullptr;
    const bool isLeftMasked = (left.undefined & ~right.undefined) == 0;
    if (!isLeftMasked && (right.undefined & ~left.undefined) != 0)
        return nullptr;
    // In `x ^ x >> 7` they meet other bits.
    for (const std::uint8_t operand : {instruction.left.reg, instruction.right.reg})
        for (Pc back = 1; back <= std::min(pc, kReach); ++back) {
            const Instruction& earlier = state.code->at(pc - back).instruction;
            if (earlier.lowDestination() != operand)
                continue;
            if (earlier.opcode >= Opcode::ShiftLeft && earlier.opcode <= Opcode::Multiply)
                return nullptr;
            break;
        }
    const bool isAlike = left.undefined == right.undefined;
    return (isAlike ? (left.origin & kOriginComputed) != 0 : isLeftMasked) ? &right : &left;
}

Partial flagOf(std::uint32_t flags, std::uint32_t undefinedFlags, std::uint32_t flag) {
    return {(flags & flag) != 0 ? 1U : 0U, (undefinedFlags & flag) != 0 ? 1U : 0U};
}

void setFlag(Tasklet& tasklet, std::uint32_t flag, bool undefined, OriginId origin) {
    tasklet.undefinedFlags = (tasklet.undefinedFlags & ~flag) | (undefined ? flag : 0);
    if (undefined)
        tasklet.flagsOrigin = origin | kOriginComputed;
}

} // namespace

void compute(Replay& replay, Tasklet& tasklet, Pc pc, std::uint64_t result, std::uint32_t flags) {
    const Instruction& instruction = replay.code->at(pc).instruction;
    if (!instruction.isComputation())
        return;
    const Value left = tasklet.registers[instruction.left.reg], right = tasklet.registers[instruction.right.reg];
    const Op& op = replay.code->op(pc);
    Value value{static_cast<std::uint32_t>(result)};
    value.tag = tagOfResult(replay, tasklet.site(pc), op, instruction, left, right, value.bits);
    value.origin = originOfSize(replay, pc, left, right);

    if ((left.undefined | right.undefined | tasklet.undefinedFlags) != 0) {
        const Value& ra = tasklet.registers[instruction.ra];
        const Definedness outcome = propagate(instruction, {{tasklet.valueOf(instruction.left), left.undefined},
                                                            {tasklet.valueOf(instruction.right), right.undefined},
                                                            {ra.bits, ra.undefined},
                                                            flagOf(flags, tasklet.undefinedFlags, Tasklet::kCarry),
                                                            flagOf(flags, tasklet.undefinedFlags, Tasklet::kZero)});
        const OriginId origin = left.undefined != 0    ? left.origin
                                : right.undefined != 0 ? right.origin
                                                       : tasklet.flagsOrigin;
        if (outcome.conditionUndefined && op.successors[0] != op.successors[1])
            useUndefined(replay, tasklet, pc, UseEvent::Purpose::Branch, origin);
        if (instruction.writesCarry)
            setFlag(tasklet, Tasklet::kCarry, outcome.carryUndefined, origin);
        if (instruction.writesZero)
            setFlag(tasklet, Tasklet::kZero, outcome.zeroUndefined, origin);
        value.undefined = outcome.undefined;
        const bool inherited = right.undefined != 0 && (right.origin & kOriginComputed) != 0;
        if (value.undefined != 0)
            value.origin = origin | (outcome.computed || inherited ? kOriginComputed : 0);
        if (const Value* merged =
                instruction.conditionUse == Instruction::Use::None ? mergedByXor(replay, pc, left, right) : nullptr) {
            value.undefined = left.undefined ^ right.undefined;
            value.origin = value.undefined != 0 ? merged->origin : 0;
        }
    }
    if (instruction.pair && instruction.destination != kNoRegister) {
        const bool undefinedSign = instruction.signExtend && static_cast<std::int32_t>(value.undefined) < 0;
        tasklet.registers[instruction.destination] = {static_cast<std::uint32_t>(result >> 32), undefinedSign ? ~0U : 0,
                                                      0, undefinedSign ? value.origin : 0};
    }
    tasklet.registers[instruction.lowDestination()] = value;
}

void computePair(Replay& replay, Tasklet& tasklet, Pc pc, std::uint64_t result) {
    const Instruction& instruction = replay.code->at(pc).instruction;
    const bool isStep = instruction.opcode == Opcode::MulStep || instruction.opcode == Opcode::DivStep;
    const Value* source = &tasklet.registers[isStep ? instruction.right.reg : instruction.left.reg];
    Value high = source[0], low = source[1];
    if (instruction.opcode == Opcode::SwapPair)
        std::swap(high, low);
    if (isStep) {
        const Value& factor = tasklet.registers[instruction.left.reg];
        const OriginId origin = kOriginComputed | (high.undefined != 0  ? high.origin
                                                   : low.undefined != 0 ? low.origin
                                                                        : factor.origin);
        const bool anyUndefined = (high.undefined | low.undefined | factor.undefined) != 0;
        if (instruction.opcode == Opcode::MulStep) {
            const bool adds = ((high.bits | high.undefined) & 1) != 0;
            const std::uint32_t addend = (high.undefined & 1) != 0 ? ~0U : factor.undefined;
            low.undefined = adds ? smearedUp(low.undefined | addend << instruction.shift)
                                 : tasklet.registers[instruction.lowDestination()].undefined;
            high.undefined >>= 1;
            setFlag(tasklet, Tasklet::kZero, high.undefined != 0, origin);
        } else {
            high.undefined = low.undefined = anyUndefined ? ~0U : 0;
        }
        const Op& op = replay.code->op(pc);
        if (high.undefined != 0 && instruction.test != Test::Constant && op.successors[0] != op.successors[1])
            useUndefined(replay, tasklet, pc, UseEvent::Purpose::Branch, origin);
        high.tag = low.tag = 0;
        high.origin = low.origin = anyUndefined ? origin : kOriginRead;
    }
    high.bits = result >> 32;
    low.bits = result;
    tasklet.registers[instruction.destination] = high;
    tasklet.registers[instruction.lowDestination()] = low;
}

} // namespace dpucheck::engine
