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
    bool hasJumped = false;
    Step* step;            ///< Where the next record goes.
    std::uint64_t& result; ///< The latest.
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

/// Carries out one instruction, and records it. `kIndex` is its handler, or the general one.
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
    const std::uint32_t flags = tasklet.flags;
    std::uint32_t next = turn.pc + 1;
    std::uint32_t high = 0; // Of a pair that is no extension of its low half.
    Outcome x;

    switch (opcode) {
    case Opcode::Add:
    case Opcode::Sub: {
        const std::uint32_t negates = opcode == Opcode::Sub ? 1 : 0;
        x = sumOf(a, b ^ -negates, negates);
        if (isSafe) [[unlikely]]
            processor.hasFaulted = (x.value ^ a) >> 16 != 0;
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
        copyScalar(&value, targetOf(processor, operation, a, size, isSafe), size);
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
        copyScalar(targetOf(processor, operation, a, size, isSafe), &value, size);
        break;
    }
    case Opcode::LoadIram: // It replaces the operations, and perhaps this one.
        tasklet.justWritten = 0;
        turn.pc = next % dpu::kIramSlots;
        order.transfer(id, operation, b & ~7U, sizeOfDma(operation, a));
        transferByDma(processor, Operation(operation), a, b);
        record(*turn.step++, turn.result, id);
        return;
    case Opcode::ReadMram:
    case Opcode::WriteMram:
        order.transfer(id, operation, b & ~7U, sizeOfDma(operation, a));
        transferByDma(processor, operation, a, b);
        order.mayYield();
        break;
    case Opcode::Acquire:
        // Waiting for a lock is most of what some programs do, and changes nothing.
        if (processor.locks[bitNamed(a + b)] && operation.target == turn.pc && use == Operation::Use::Jump &&
            (flags & kZeroFlag) == 0 && operation.condition.holds<handler.facts>(outcomeOf(1), a, flags)) {
            order.spin(id, operation, bitNamed(a + b));
            turn.hasJumped = true;
            tasklet.justWritten = 0;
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
        processor.hasFaulted = true;
        next = turn.pc;
        break;
    case Opcode::Unknown:
    case Opcode::Nop: break;
    }

    std::uint32_t low = x.value, flips = handler.accesses() ? 0 : (flags ^ x.flags) & operation.flagsWritten;
    if (!handler.accesses())
        tasklet.flags = flags ^ flips;
    if (use != Operation::Use::None) {
        const std::uint32_t holds = operation.condition.holds<handler.facts>(x, registers[operation.ra], flags) ? 1 : 0;
        low = use == Operation::Use::Set ? holds : low;
        low = opcode == Opcode::MulStep ? x.detail : low;
        turn.hasJumped = use == Operation::Use::Jump && holds != 0;
        if (turn.hasJumped) {
            next = operation.target;
            flips |= Step::kJump;
        }
    }
    constexpr bool isStore = handler.opcode == Opcode::Store;
    high |= isPair && operation.signExtend ? -(low >> 31) : 0;
    if (isPair && !isStore)
        registers[operation.high] = high;
    if (!isStore)
        registers[operation.low] = low;
    const std::uint64_t result =
        handler.hasResult() || (!isStore && operation.written != 0) ? std::uint64_t{high} << 32 | low : turn.result;
    tasklet.justWritten = operation.written;
    turn.pc = isKnown && opcode != Opcode::Call ? next : next % dpu::kIramSlots;
    if (!isStore)
        turn.result = result;
    record(*turn.step++, result, flips | id);
}

} // namespace dpucheck::simulator
