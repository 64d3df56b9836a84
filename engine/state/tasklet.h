#pragma once

#include "dpu/records.h"
#include "engine/code/code.h"
#include "engine/ordering/clock.h"

namespace dpucheck::engine {

/// What a DMA instruction moves.
struct Move {
    Address wram, mram;
    std::uint32_t size;
    bool toMram;

    bool fits(const Chip& chip) const {
        return wram + size <= chip.wramBytes && std::uint64_t{mram} + size <= chip.mramBytes;
    }
};

/// The lock or run bit that an operand names.
constexpr unsigned foldedBit(std::uint32_t operand) {
    return (operand ^ operand >> 8) & 255;
}

/// What nearly every instruction of a thread needs. The analyses keep the rest by its `id`.
struct Tasklet {
    static constexpr std::uint32_t kCarry = Step::kFlipCarry, kZero = Step::kFlipZero; ///< In `flags`.

    std::array<Value, kNoRegister + 1> registers;
    std::uint32_t pc = kParked;
    std::uint32_t flags = 0;
    std::uint32_t undefinedFlags = 0;
    std::uint32_t bit = 0; ///< 1 << id.
    Site context = 0;      ///< The site of pc 0 in the current context.
    Epoch epoch = 0;
    std::uint64_t instructions = 0;
    Clock clock;

    int id = 0;
    Program::Stack stack;
    OriginId flagsOrigin = 0;
    Pc parkedPc = 0;

    void setUp(std::uint32_t number);
    /// Its registers hold leftovers.
    void boot();
    /// Starts a new epoch: what it does from now on is not ordered by what it has released so far.
    void tick() {
        epoch += kEpochTick;
        clock.latest[id] = epoch | kEpochBytes;
    }
    void restartClock();

    Site site(Pc at) const { return context + at; }
    Span stackSpan() const { return {Space::Wram, stack.base, std::int64_t{stack.base} + stack.size}; }
    Pc nextPc() const { return pc == kParked ? parkedPc : pc; }
    void setNextPc(Pc next) {
        if (pc == kParked)
            parkedPc = next;
        else
            pc = next;
    }
    void park() {
        parkedPc = nextPc();
        pc = kParked;
    }
    std::uint32_t valueOf(const Instruction::Source& source) const {
        return registers[source.reg].bits | source.immediate;
    }
    /// Of a load or store.
    Address addressOf(const Instruction& access) const {
        return ((valueOf(access.left) & (access.safePointer ? 0xffff : ~0U)) + access.offset) & 0xffffff;
    }
    /// What a store writes, before it is cut to size.
    std::uint64_t dataOf(const Instruction& store) const {
        return store.pair ? std::uint64_t{registers[store.right.reg].bits} << 32 | registers[store.right.reg + 1].bits
                          : static_cast<std::int32_t>(valueOf(store.right));
    }
    /// The tasklet that a `boot` or `resume` names.
    unsigned targetOf(const Instruction& instruction) const {
        return foldedBit(valueOf(instruction.left) + valueOf(instruction.right)) % 64;
    }
    Move moveOf(const Instruction& dma) const {
        const std::uint32_t wram = valueOf(dma.left);
        return {wram & 0xfffff8, valueOf(dma.right) & ~7U, 8 * (1 + ((dma.offset + (wram >> 24)) & 255)),
                dma.opcode == Opcode::WriteMram};
    }
};

/// One for each thread number that a record can hold; those that the chip lacks stay parked.
using Tasklets = std::array<Tasklet, Step::kThreadMask + 1>;

} // namespace dpucheck::engine
