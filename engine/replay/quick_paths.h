#pragma once

// The replay loop's short cuts. Each does an instruction's whole job for defined values, an access inside its
// object and a word that nobody else is using. Otherwise it changes nothing and returns false.

#include "engine/replay/replay.h"

#include <cstring>

namespace dpucheck::engine {

#define QUICK [[gnu::always_inline]] inline

/// The pointers that the quick paths need, where the compiler can keep them in registers. Any other path may move
/// what they point at.
struct Tables {
    Tables(MachineState& of, const Tasklet& tasklet)
        : bounds(of.objects.bounds()), cells(of.wram.cells()), reads(of.races.reads().of(tasklet.id)), state(&of) {}

    const Bounds* bounds;
    Cell* cells;
    LastReads::View reads;
    MachineState* state; ///< For what is needed less often.
};

/// By size, the bits of a word and the bytes of an Epoch.
constexpr std::array<std::uint32_t, 5> kBits{0, 0xff, 0xffff, 0, ~0U};
constexpr std::array<Epoch, 5> kBytes{0, 1, 3, 0, 15};
constexpr Value kNoValue;

// Values are put together in a vector register and stored whole: a load of all 16 bytes stalls after narrower stores.
using Lanes = std::uint32_t __attribute__((vector_size(16)));

QUICK const Value& registerAt(const Tasklet& tasklet, std::size_t offset) {
    return *reinterpret_cast<const Value*>(reinterpret_cast<const char*>(tasklet.registers.data()) + offset);
}

QUICK Value& destinationOf(Tasklet& tasklet, const Op& op) {
    return *reinterpret_cast<Value*>(reinterpret_cast<char*>(tasklet.registers.data()) + op.destinationAt);
}

QUICK void setDefined(Value& value, std::uint32_t bits, Tag tag) {
    using Halves = std::uint64_t __attribute__((vector_size(16)));
    const Halves halves{bits, tag};
    std::memcpy(static_cast<void*>(&value), &halves, sizeof value);
}

QUICK Lanes withBits(const Value& value, std::uint32_t bits) {
    Lanes lanes;
    std::memcpy(&lanes, &value, sizeof lanes);
    return __builtin_shufflevector(lanes, Lanes{bits, 0, 0, 0}, 4, 1, 2, 3);
}

QUICK void assign(Value& value, Lanes lanes) {
    std::memcpy(static_cast<void*>(&value), &lanes, sizeof value);
}

/// `Path` says which of the op's fields are known to be 0. The tasklet's flags are defined, as for the next two.
template <Op::Path Path = Op::Path::Compute>
QUICK bool quickCompute(Tasklet& tasklet, const Op& op, const Step& step) {
    using enum Op::Path;
    constexpr bool hasLeft = Path != Constant, hasRight = hasLeft && Path != Unary && Path != Offset;
    constexpr bool hasMasks = Path == Unary || Path == Constant || Path == Compute;
    const Value &left = hasLeft ? registerAt(tasklet, op.leftAt) : kNoValue,
                &right = hasRight ? registerAt(tasklet, op.rightAt) : kNoValue;
    if ((left.undefined | right.undefined | (hasMasks ? (left.tag | right.tag) >> 24 & op.delicate : 0)) != 0)
        [[unlikely]]
        return false;
    const Tag leftTag = hasMasks                                          ? left.tag & op.keepLeft
                        : Path == OfLeft || Path == Offset || Path == Sum ? left.tag
                                                                          : 0;
    const Tag rightTag = hasMasks && Path != Unary ? (right.tag | op.tag) & op.keepRight : Path == Sum ? right.tag : 0;
    if ((leftTag & rightTag & kDistanceTag) != 0) [[unlikely]]
        return false;
    if (Path != Test)
        setDefined(destinationOf(tasklet, op), step.result(), std::max(leftTag, rightTag));
    return true;
}

QUICK bool quickComputePair(Tasklet& tasklet, const Op& op, const Step& step) {
    if (!quickCompute(tasklet, op, step)) [[unlikely]]
        return false;
    setDefined(tasklet.registers[op.destination - 1], step.result() >> 32, 0);
    return true;
}

QUICK bool quickStep(Tasklet& tasklet, const Op& op, const Step& step) {
    const Value* pair = &registerAt(tasklet, op.rightAt);
    Value* low = &destinationOf(tasklet, op);
    if ((registerAt(tasklet, op.leftAt).undefined | pair[0].undefined | pair[1].undefined | low->undefined) != 0)
        [[unlikely]]
        return false;
    setDefined(low[-1], step.result() >> 32, 0);
    setDefined(low[0], step.result(), 0);
    return true;
}

QUICK bool isPlainAccess(const Tables& tables, const Tasklet& tasklet, const Op& op, Address address, unsigned size) {
    const Value& base = registerAt(tasklet, op.leftAt);
    if (base.undefined != 0 || (address & (size - 1)) != 0) [[unlikely]]
        return false;
    const Tag tag = std::max(base.tag, op.tag);
    const Bounds& bounds = tables.bounds[ObjectTable::indexOf(tag)];
    return bounds.tag == tag && (bounds.users & tasklet.bit) != 0 &&
           std::uint64_t{address - bounds.begin} + size <= bounds.size;
}

QUICK bool isPlainToRead(const Tasklet& tasklet, const Cell& cell) {
    return cell.isPlainToRead() && tasklet.clock.follows(cell.write.epoch);
}

QUICK bool isPlainToWrite(const Tasklet& tasklet, const Cell& cell) {
    return cell.isPlainToWrite(tasklet.bit) && tasklet.clock.follows(cell.write.epoch);
}

/// Whether a word can be loaded without looking up where its undefined bits came from.
QUICK bool hasOriginOnRecord(const Value& value) {
    return value.undefined == 0 || (value.origin & kOriginRead) != 0;
}

QUICK bool isMereCopy(const Value& value) {
    return value.undefined == 0 || (value.origin & kOriginComputed) == 0;
}

QUICK void readWord(const Tables& tables, const Tasklet& tasklet, Value& into, Cell& cell, Address address, Site site,
                    std::uint32_t bits) {
    cell.addReader(tasklet.bit);
    cell.markLoaded();
    cell.markKnown();
    tables.reads[address / 4] = {tasklet.epoch | kEpochBytes, site};
    const Lanes loaded = withBits(cell.value, bits);
    assign(cell.value, loaded);
    assign(into, loaded);
}

QUICK void writeWord(const Tasklet& tasklet, Cell& cell, Site site, Lanes value) {
    assign(cell.value, value);
    cell.write = {tasklet.epoch | kEpochBytes, site};
    cell.markReplaced();
}

QUICK Address addressOf(const Tasklet& tasklet, const Op& op) {
    return registerAt(tasklet, op.leftAt).bits + op.immediate;
}

/// `size` is the op's, here and for a store.
QUICK bool quickLoad(const Tables& tables, Tasklet& tasklet, const Op& op, unsigned size, const Step& step) {
    const Address address = addressOf(tasklet, op);
    if (!isPlainAccess(tables, tasklet, op, address, size)) [[unlikely]]
        return false;
    Cell& cell = tables.cells[address / 4];
    if (!isPlainToRead(tasklet, cell) || !tables.reads.hasRoomFor(address / 4)) [[unlikely]]
        return false;
    if (size == 4) {
        if (!hasOriginOnRecord(cell.value)) [[unlikely]]
            return false;
        readWord(tables, tasklet, destinationOf(tasklet, op), cell, address, tasklet.site(op.slot), step.result());
        return true;
    }
    if ((cell.value.undefined >> 8 * (address % 4) & kBits[size]) != 0) [[unlikely]]
        return false;
    const Epoch bytes = kBytes[size] << address % 4;
    tables.state->races.recordRead(tables.reads[address / 4], address, cell, tasklet, bytes, tasklet.site(op.slot));
    if (cell.isFetchedOrUnknown()) {
        cell.noteNarrowLoad(bytes);
        cell.learn(address, step.result(), kBits[size]);
    }
    cell.addReader(tasklet.bit);
    cell.markLoaded();
    setDefined(destinationOf(tasklet, op), step.result(), 0);
    return true;
}

QUICK bool quickStore(const Tables& tables, Tasklet& tasklet, const Op& op, unsigned size) {
    const Address address = addressOf(tasklet, op);
    if (!isPlainAccess(tables, tasklet, op, address, size)) [[unlikely]]
        return false;
    Cell& cell = tables.cells[address / 4];
    const Value& value = registerAt(tasklet, op.rightAt);
    const std::uint32_t bits = value.bits | op.stored;
    if (!isPlainToWrite(tasklet, cell) || !isMereCopy(value)) [[unlikely]]
        return false;
    if (size == 4) {
        writeWord(tasklet, cell, tasklet.site(op.slot), withBits(value, bits));
        return true;
    }
    const Epoch bytes = kBytes[size] << address % 4;
    const bool keepsOthers =
        (cell.write.epoch ^ tasklet.epoch) <= kEpochBytes || (cell.write.epoch & kEpochBytes & ~bytes) == 0;
    if (((value.undefined & kBits[size]) | (value.tag & kHeapTag)) != 0 || !keepsOthers) [[unlikely]]
        return false;
    const unsigned shift = 8 * (address % 4);
    const std::uint32_t mask = kBits[size] << shift;
    cell.value.bits = (cell.value.bits & ~mask) | (bits << shift & mask);
    cell.value.undefined &= ~mask;
    cell.value.tag = 0;
    cell.write = {tasklet.epoch | (cell.write.epoch & kEpochBytes) | bytes, tasklet.site(op.slot)};
    cell.markStored();
    cell.noteNarrowStore(bytes);
    return true;
}

QUICK bool quickLoadPair(const Tables& tables, Tasklet& tasklet, const Op& op, const Step& step) {
    const Address address = addressOf(tasklet, op);
    if (op.size != 8 || !isPlainAccess(tables, tasklet, op, address, 8) || !tables.reads.hasRoomFor(address / 4))
        return false;
    Cell* cells = &tables.cells[address / 4];
    if (!isPlainToRead(tasklet, cells[0]) || !isPlainToRead(tasklet, cells[1]) || !hasOriginOnRecord(cells[0].value) ||
        !hasOriginOnRecord(cells[1].value))
        return false;
    readWord(tables, tasklet, destinationOf(tasklet, op), cells[0], address, tasklet.site(op.slot), step.result());
    readWord(tables, tasklet, tasklet.registers[op.destination - 1], cells[1], address + 4, tasklet.site(op.slot),
             step.result() >> 32);
    return true;
}

QUICK bool quickStorePair(const Tables& tables, Tasklet& tasklet, const Op& op) {
    const Address address = addressOf(tasklet, op);
    if (!isPlainAccess(tables, tasklet, op, address, op.size))
        return false;
    Cell* cells = &tables.cells[address / 4];
    const Value &high = registerAt(tasklet, op.rightAt), &low = tasklet.registers[op.right + 1];
    if (!isPlainToWrite(tasklet, cells[0]) || !isPlainToWrite(tasklet, cells[1]) || !isMereCopy(low) ||
        !isMereCopy(high))
        return false;
    writeWord(tasklet, cells[0], tasklet.site(op.slot), withBits(low, low.bits));
    writeWord(tasklet, cells[1], tasklet.site(op.slot), withBits(high, high.bits));
    return true;
}

QUICK bool mayPoll(const MachineState& state, const Tasklet& tasklet, const Op& op, const SlotFacts& facts) {
    return facts.mayPoll && !state.looks.isKnownData(tasklet.site(op.slot));
}

QUICK bool mayLoadNull(const SlotFacts& facts, std::uint32_t result) {
    return facts.mayLoadPointer && result == 0;
}

QUICK bool mayTakeMram(const Tasklet& tasklet, const Op& op, const SlotFacts& facts) {
    const Tag tag = registerAt(tasklet, op.leftAt).tag;
    return facts.mayTakeMram && (facts.isInlinedCopy || (tag != 0 && tag < op.tag));
}

/// The access of a Guarded op.
QUICK bool quickAccess(const Tables& tables, Tasklet& tasklet, const Op& op, const SlotFacts& facts, const Step& step) {
    switch (facts.quickKind) {
    case Op::Kind::Load: return quickLoad(tables, tasklet, op, op.size, step);
    case Op::Kind::Store: return quickStore(tables, tasklet, op, op.size);
    case Op::Kind::LoadPair: return quickLoadPair(tables, tasklet, op, step);
    case Op::Kind::StorePair: return quickStorePair(tables, tasklet, op);
    default: return false;
    }
}

/// A further failed attempt at a lock that has not changed hands.
QUICK bool quickSpin(MachineState& state, const Tasklet& tasklet, Pc pc) {
    const LockId lock = state.scheduler.lockSpunOnBy(tasklet);
    if (lock == kNoLock || tasklet.pc != pc)
        return false;
    state.locks.countSpin(lock);
    return true;
}

} // namespace dpucheck::engine
