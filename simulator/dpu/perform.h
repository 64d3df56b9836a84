#pragma once

// The one definition of what each instruction does.

#include "simulator/dpu/arithmetic.h"
#include "simulator/dpu/handlers.h"
#include "simulator/dpu/memory_access.h"

namespace dpucheck::simulator {

using dpu::Opcode, dpu::Step;

/// What changes with every instruction. It is kept apart from the Tasklet, so that it can stay in registers.
struct Turn {
    std::uint32_t pc = 0;
    std::uint32_t flags = 0;
    Step* step = nullptr;     ///< Where the next record goes.
    std::uint64_t result = 0; ///< The latest.
    bool hasJumped = false, hasFaulted = false;
};

inline void record(Step& step, std::uint64_t result, std::uint16_t flips) {
    step.kind = 0;
    std::memcpy(step.resultBytes.data(), &result, sizeof result);
    std::memcpy(step.flipBytes.data(), &flips, sizeof flips);
}

/// The lock or run bit that an instruction names.
constexpr unsigned bitNamed(std::uint32_t value) {
    return (value ^ value >> 8) & 255;
}

/// `boot`, `resume`, `clr_run` and `read_run`. Returns whether the bit was set.
template <typename Order>
bool controlTasklet(Processor& processor, Order& order, const Operation& operation, unsigned bit) {
    const bool wasSet = processor.runBits[bit], changesTasklet = bit < processor.chip.threads;
    if (operation.variant == Operation::Variant::ClearRunBit) {
        processor.runBits[bit] = false;
        if (changesTasklet)
            order.dismiss(bit);
    } else if (operation.opcode != Opcode::RunBit && !wasSet) {
        processor.runBits[bit] = true;
        if (changesTasklet && operation.opcode == Opcode::Boot)
            processor.tasklets[bit].pc = 0;
        if (changesTasklet)
            order.add(bit);
        if (operation.opcode == Opcode::Resume)
            order.resumedAnother();
    }
    order.mayYield();
    return wasSet;
}

/// Carries out one instruction, and records it. `kIndex` is its handler, or the general one, which alone takes an
/// access that is not ordinary. Of the tasklet itself it changes only the registers and the account.
template <std::size_t kIndex, typename Order>
[[gnu::always_inline]] inline void perform(Processor& processor, Order& order, Tasklet& tasklet, const unsigned& id,
                                           const Operation& operation, Turn& turn) {
    constexpr Handler handler = kHandlers[kIndex];
    constexpr bool isKnown = handler.isKnown();
    const Opcode opcode = isKnown ? handler.opcode : operation.opcode;
    const Operation::Use use = isKnown ? handler.use : operation.conditionUse;
    const unsigned size = isKnown ? handler.size : operation.size;
    const bool isPair = isKnown ? handler.isWide : operation.pair, isSafe = !isKnown && operation.safePointer;
    auto& registers = tasklet.registers;
    const std::uint32_t a = registers[operation.left.reg] | (handler.hasLeftImmediate() ? operation.left.immediate : 0);
    const std::uint32_t b = registers[operation.right.reg] | operation.right.immediate;
    const std::uint32_t flags = turn.flags;
    std::uint32_t next = turn.pc + 1;
    std::uint32_t high = 0; // Of a pair that is no extension of its low half.
    Outcome x;
    const auto target = [&] {
        return isKnown ? a + operation.offset : targetOf(processor, operation, a, turn.hasFaulted);
    };

    switch (opcode) {
    case Opcode::Add:
    case Opcode::Sub: {
        const std::uint32_t negates = opcode == Opcode::Sub ? 1 : 0;
        x = sumOf(a, b ^ -negates, negates);
        if (isSafe) [[unlikely]]
            turn.hasFaulted = (x.value ^ a) >> 16 != 0;
        break;
    }
    case Opcode::AddCarry: x = sumOf(a, b, flags / kCarryFlag & 1); break;
    case Opcode::SubCarry: x = sumOf(a, ~b, flags / kCarryFlag & 1); break;
    case Opcode::And: x = outcomeOf(a & b); break;
    case Opcode::AndNot: x = outcomeOf(~a & b); break;
    case Opcode::Nand: x = outcomeOf(~(a & b)); break;
    case Opcode::Or: x = outcomeOf(a | b); break;
    case Opcode::OrNot: x = outcomeOf(~a | b); break;
    case Opcode::Nor: x = outcomeOf(~(a | b)); break;
    case Opcode::Xor: x = outcomeOf(a ^ b); break;
    case Opcode::Nxor: x = outcomeOf(~(a ^ b)); break;
    case Opcode::ShiftLeft: x = outcomeOf(a << (b & 31), b); break;
    case Opcode::ShiftRight: x = outcomeOf(a >> (b & 31), b); break;
    case Opcode::ShiftArithmetic: x = outcomeOf(static_cast<std::int32_t>(a) >> (b & 31), b); break;
    case Opcode::RotateLeft: x = outcomeOf(std::rotl(a, static_cast<int>(b & 31)), b); break;
    case Opcode::RotateRight: x = outcomeOf(std::rotr(a, static_cast<int>(b & 31)), b); break;
    case Opcode::ShiftLeftOnes: x = outcomeOf(~(~a << (b & 31)), b); break;
    case Opcode::ShiftRightOnes: x = outcomeOf(~(~a >> (b & 31)), b); break;
    case Opcode::LostLeft: x = outcomeOf(lostLeft(a, b), b); break;
    case Opcode::LostRight: x = outcomeOf(lostRight(a, b), b); break;
    case Opcode::LostLeftOnes: x = outcomeOf(~lostLeft(~a, b), b); break;
    case Opcode::LostRightOnes: x = outcomeOf(~lostRight(~a, b), b); break;
    case Opcode::ShiftLeftAdd: x = shiftedSumOf(a + (b << operation.shift), b << operation.shift); break;
    case Opcode::ShiftLeftSub: x = shiftedSumOf(a - (b << operation.shift), b << operation.shift); break;
    case Opcode::ShiftRightAdd: x = shiftedSumOf(a + (b >> operation.shift), b >> operation.shift); break;
    case Opcode::RotateLeftAdd: x = shiftedSumOf(a + std::rotl(b, operation.shift), b); break;
    case Opcode::Multiply: x = productOf(operation, a, b); break;
    case Opcode::Count: x = countOf(operation.variant, a); break;
    case Opcode::Extend: x = outcomeOf(extended(a, operation.size, operation.isSigned)); break;
    case Opcode::CompareBytes: x = outcomeOf(equalBytes(a, b)); break;
    case Opcode::Saturate: x = outcomeOf(0x80000000 - (a >> 31)); break;
    case Opcode::Hash: x = outcomeOf(hashOf(a, b)); break;
    case Opcode::Time: {
        const Counter::Moment now = order.moment(turn.step);
        x = outcomeOf(processor.counter.at(now) / 16);
        processor.hasReadCounter |= operation.written != 0;
        if (operation.variant == Operation::Variant::ConfigureCounter)
            processor.counter.configure(a, now);
        break;
    }
    case Opcode::MulStep:
        high = b >> 1;
        x = outcomeOf(high);
        x.detail =
            (b & 1) != 0 ? registers[operation.right.reg + 1] + (a << operation.shift) : registers[operation.low];
        break;
    case Opcode::DivStep: {
        const std::uint32_t rest = registers[operation.right.reg + 1], term = a << operation.shift;
        high = 2 * b + (rest >= term ? 1 : 0);
        x.value = rest >= term ? rest - term : registers[operation.low];
        break;
    }
    case Opcode::MovePair:
        high = a;
        x.value = registers[operation.left.reg + 1];
        break;
    case Opcode::SwapPair:
        high = registers[operation.left.reg + 1];
        x.value = a;
        break;
    case Opcode::Load: {
        std::uint64_t value = 0;
        copyScalar(&value, &processor.wram[target()], size);
        value = isKnown ? value : inByteOrder(operation, value);
        high = value >> 32;
        x.value = size < 4 && operation.isSigned ? extended(value, size, true) : value;
        if (operation.variant == Operation::Variant::BeginsUpdate)
            order.mayYield();
        break;
    }
    case Opcode::Store: {
        std::uint64_t value = isPair ? std::uint64_t{b} << 32 | registers[operation.right.reg + 1]
                                     : std::int64_t{static_cast<std::int32_t>(b)};
        value = isKnown ? value : inByteOrder(operation, value);
        copyScalar(&processor.wram[target()], &value, size);
        break;
    }
    case Opcode::LoadIram: // It replaces the operations, and perhaps this one.
        turn.pc = next % dpu::kIramSlots;
        order.transfer(id, operation, b & ~7U, sizeOfDma(operation, a));
        turn.hasFaulted = !transferByDma(processor, Operation(operation), a, b);
        record(*turn.step++, turn.result, id);
        return;
    case Opcode::ReadMram:
    case Opcode::WriteMram:
        order.transfer(id, operation, b & ~7U, sizeOfDma(operation, a));
        turn.hasFaulted = !transferByDma(processor, operation, a, b);
        order.mayYield();
        break;
    case Opcode::Acquire:
        // Waiting for a lock is most of what some programs do, and changes nothing.
        if (processor.locks[bitNamed(a + b)] && operation.target == turn.pc && use == Operation::Use::Jump &&
            (flags & kZeroFlag) == 0 && operation.condition.holds<handler.facts>(outcomeOf(1), a, flags)) {
            order.spin(id, operation, bitNamed(a + b));
            turn.hasJumped = true;
            record(*turn.step++, turn.result, id | Step::kJump);
            return;
        }
        [[fallthrough]];
    case Opcode::Release:
        x = outcomeOf(processor.locks[bitNamed(a + b)] ? 1 : 0);
        processor.locks[bitNamed(a + b)] = opcode == Opcode::Acquire;
        if (opcode == Opcode::Release)
            order.released(bitNamed(a + b));
        order.mayYield();
        break;
    case Opcode::Boot:
    case Opcode::Resume:
    case Opcode::RunBit: x = outcomeOf(controlTasklet(processor, order, operation, bitNamed(a + b)) ? 1 : 0); break;
    case Opcode::Stop:
        x = outcomeOf(1);
        processor.runBits[id] = false;
        order.stop(id, operation);
        break;
    case Opcode::Call:
        if (operation.account != Accounts::kOfCaller) {
            order.chargeCall();
            tasklet.callAccount = Accounts::ofCall(turn.pc);
        }
        x.value = next;
        next = a + b + operation.offset;
        turn.hasJumped = true;
        break;
    case Opcode::Fault:
        turn.hasFaulted = true;
        next = turn.pc;
        break;
    case Opcode::Unknown:
    case Opcode::Nop: break;
    }

    const std::uint32_t written = isKnown ? handler.flagsWritten() : operation.flagsWritten;
    if (written != 0)
        turn.flags = (flags & (kZeroFlag | kCarryFlag) & ~written) | (x.flags & written);
    const bool holds =
        use != Operation::Use::None && operation.condition.holds<handler.facts>(x, registers[operation.ra], flags);
    const std::uint32_t low = use == Operation::Use::None  ? x.value
                              : opcode == Opcode::MulStep  ? x.detail
                              : use == Operation::Use::Set ? std::uint32_t{holds}
                                                           : x.value;
    constexpr bool isStore = handler.opcode == Opcode::Store;
    high |= isPair && operation.signExtend ? -(low >> 31) : 0;
    if (handler.hasResult() || (!isStore && operation.written != 0)) {
        if (isPair)
            registers[operation.high] = high;
        registers[operation.low] = low;
        turn.result = std::uint64_t{high} << 32 | low;
    }
    record(*turn.step, turn.result, (flags ^ turn.flags) | id);
    if (use == Operation::Use::Jump && holds) {
        turn.hasJumped = true;
        next = operation.target;
        turn.step->flipBytes[0] |= Step::kJump;
    }
    turn.pc = isKnown && opcode != Opcode::Call ? next : next % dpu::kIramSlots;
    ++turn.step;
}

/// For any instruction. It keeps the tasklet and the processor up to date.
template <typename Order>
[[gnu::always_inline]] inline void performAny(Processor& processor, Order& order, Tasklet& tasklet, const unsigned& id,
                                              const Operation& operation, Turn& turn) {
    turn.pc = tasklet.pc;
    turn.flags = tasklet.flags;
    tasklet.justWritten = operation.written;
    perform<kGeneralHandler>(processor, order, tasklet, id, operation, turn);
    tasklet.pc = turn.pc;
    tasklet.flags = turn.flags;
    processor.hasFaulted = turn.hasFaulted;
}

} // namespace dpucheck::simulator
