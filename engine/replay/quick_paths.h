#pragma once

// The replay loop's short cuts. Each does an instruction's whole job for defined values, an access inside its
// object and a word that nobody else is using. Otherwise it changes nothing and returns false.

#include "engine/replay/replay.h"

#include <cstring>

namespace dpucheck::engine {

#define QUICK [[gnu::always_inline]] inline

/// The pointers that the quick paths need, where the compiler can keep them in registers.
struct Tables {
    const Bounds* bounds;
    Cell* cells;
    Stamp* reads;
    MachineState* state; ///< For what is needed less often.
};

/// By size, the bits of a word and the bytes of an Epoch.
constexpr std::array<std::uint32_t, 5> kBits{0, 0xff, 0xffff, 0, ~0U};
constexpr std::array<Epoch, 5> kBytes{0, 1, 3, 0, 15};

// Values are put together in a vector register and stored whole: a load of all 16 bytes stalls after narrower stores.
using Lanes = std::uint32_t __attribute__((vector_size(16)));

QUICK void setDefined(Value& value, std::uint32_t bits, Tag tag) {
    using Halves = std::uint64_t __attribute__((vector_size(16)));
    const Halves halves{bits, tag};
    std::memcpy(static_cast<void*>(&value), &halves, sizeof value);
}

QUICK Lanes withBits(const Value& value, std::uint32_t bits) {
    Lanes lanes;
    std::memcpy(&lanes, &value, sizeof lanes);
    return (lanes & Lanes{0, ~0U, ~0U, ~0U}) | Lanes{bits, 0, 0, 0};
}

QUICK void assign(Value& value, Lanes lanes) {
    std::memcpy(static_cast<void*>(&value), &lanes, sizeof value);
}

QUICK bool quickCompute(Tasklet& tasklet, const Op& op, std::uint32_t result) {
    const Value &left = tasklet.registers[op.left], &right = tasklet.registers[op.right];
    const Tag leftTag = left.tag & op.keepLeft, rightTag = (right.tag | op.tag) & op.keepRight;
    if ((left.undefined | right.undefined | tasklet.undefinedFlags | (leftTag & rightTag & kDistanceTag) |
         ((left.tag | right.tag) >> 24 & op.delicate)) != 0) [[unlikely]]
        return false;
    setDefined(tasklet.registers[op.destination], result, std::max(leftTag, rightTag));
    return true;
}

QUICK bool quickStep(Tasklet& tasklet, const Op& op, std::uint64_t result) {
    const Value* pair = &tasklet.registers[op.right];
    Value* low = &tasklet.registers[op.destination];
    if ((tasklet.registers[op.left].undefined | pair[0].undefined | pair[1].undefined | low->undefined |
         tasklet.undefinedFlags) != 0) [[unlikely]]
        return false;
    low[-1] = {static_cast<std::uint32_t>(result >> 32)};
    low[0] = {static_cast<std::uint32_t>(result)};
    return true;
}

QUICK bool isPlainAccess(Tables tables, const Tasklet& tasklet, const Op& op, Address address) {
    const Value& base = tasklet.registers[op.left];
    const Tag tag = std::max(base.tag, op.tag);
    const Bounds& bounds = tables.bounds[ObjectTable::indexOf(tag)];
    return (base.undefined | (bounds.tag ^ tag) | (~bounds.users & tasklet.bit) | (address & (op.size - 1))) == 0 &&
           std::uint64_t{address - bounds.begin} + op.size <= bounds.size;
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

QUICK void readWord(Tables tables, const Tasklet& tasklet, Value& into, Cell& cell, Address address, Site site,
                    std::uint32_t bits) {
    tables.reads[tasklet.firstRead + address / 4] = {tasklet.epoch | kEpochBytes, site};
    cell.addReader(tasklet.bit);
    cell.markLoaded();
    cell.markKnown();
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
    return tasklet.registers[op.left].bits + op.immediate;
}

QUICK bool quickLoad(Tables tables, Tasklet& tasklet, const Op& op, Pc pc, std::uint32_t result) {
    const Address address = addressOf(tasklet, op);
    if (!isPlainAccess(tables, tasklet, op, address)) [[unlikely]]
        return false;
    Cell& cell = tables.cells[address / 4];
    if (!isPlainToRead(tasklet, cell)) [[unlikely]]
        return false;
    if (op.size == 4) {
        if (!hasOriginOnRecord(cell.value)) [[unlikely]]
            return false;
        readWord(tables, tasklet, tasklet.registers[op.destination], cell, address, tasklet.site(pc), result);
        return true;
    }
    if ((cell.value.undefined >> 8 * (address % 4) & kBits[op.size]) != 0) [[unlikely]]
        return false;
    const Epoch bytes = kBytes[op.size] << address % 4;
    tables.state->races.recordRead(tables.reads[tasklet.firstRead + address / 4], address, cell, tasklet, bytes,
                                   tasklet.site(pc));
    if (cell.isFetchedOrUnknown()) {
        tables.state->fetches.touched()[address / 4] |= bytes;
        cell.learn(address, result, kBits[op.size]);
    }
    cell.addReader(tasklet.bit);
    cell.markLoaded();
    setDefined(tasklet.registers[op.destination], result, 0);
    return true;
}

QUICK bool quickStore(Tables tables, Tasklet& tasklet, const Op& op, Pc pc) {
    const Address address = addressOf(tasklet, op);
    if (!isPlainAccess(tables, tasklet, op, address)) [[unlikely]]
        return false;
    Cell& cell = tables.cells[address / 4];
    const Value& value = tasklet.registers[op.right];
    const std::uint32_t bits = value.bits | op.stored;
    if (!isPlainToWrite(tasklet, cell) || !isMereCopy(value)) [[unlikely]]
        return false;
    if (op.size == 4) {
        writeWord(tasklet, cell, tasklet.site(pc), withBits(value, bits));
        return true;
    }
    const Epoch bytes = kBytes[op.size] << address % 4;
    const bool keepsOthers =
        (cell.write.epoch ^ tasklet.epoch) <= kEpochBytes || (cell.write.epoch & kEpochBytes & ~bytes) == 0;
    if (((value.undefined & kBits[op.size]) | (value.tag & kHeapTag)) != 0 || !keepsOthers) [[unlikely]]
        return false;
    const unsigned shift = 8 * (address % 4);
    const std::uint32_t mask = kBits[op.size] << shift;
    cell.value.bits = (cell.value.bits & ~mask) | (bits << shift & mask);
    cell.value.undefined &= ~mask;
    cell.value.tag = 0;
    cell.write = {tasklet.epoch | (cell.write.epoch & kEpochBytes) | bytes, tasklet.site(pc)};
    cell.markStored();
    tables.state->fetches.touched()[address / 4] |= bytes << Fetches::kStoredShift;
    return true;
}

QUICK bool quickLoadPair(Tables tables, Tasklet& tasklet, const Op& op, Pc pc, std::uint64_t result) {
    const Address address = addressOf(tasklet, op);
    if (op.size != 8 || !isPlainAccess(tables, tasklet, op, address))
        return false;
    Cell* cells = &tables.cells[address / 4];
    if (!isPlainToRead(tasklet, cells[0]) || !isPlainToRead(tasklet, cells[1]) || !hasOriginOnRecord(cells[0].value) ||
        !hasOriginOnRecord(cells[1].value))
        return false;
    readWord(tables, tasklet, tasklet.registers[op.destination], cells[0], address, tasklet.site(pc), result);
    readWord(tables, tasklet, tasklet.registers[op.destination - 1], cells[1], address + 4, tasklet.site(pc),
             result >> 32);
    return true;
}

QUICK bool quickStorePair(Tables tables, Tasklet& tasklet, const Op& op, Pc pc) {
    const Address address = addressOf(tasklet, op);
    if (!isPlainAccess(tables, tasklet, op, address))
        return false;
    Cell* cells = &tables.cells[address / 4];
    const Value &high = tasklet.registers[op.right], &low = tasklet.registers[op.right + 1];
    if (!isPlainToWrite(tasklet, cells[0]) || !isPlainToWrite(tasklet, cells[1]) || !isMereCopy(low) ||
        !isMereCopy(high))
        return false;
    writeWord(tasklet, cells[0], tasklet.site(pc), withBits(low, low.bits));
    writeWord(tasklet, cells[1], tasklet.site(pc), withBits(high, high.bits));
    return true;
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
