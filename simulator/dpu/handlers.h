#pragma once

// The forms of instruction for which the one definition in perform.h is compiled on its own.

#include "simulator/dpu/operation.h"

#include <array>

namespace dpucheck::simulator {

/// A handler knows the opcode, the use of the condition, the facts that it asks for and the size of an access. It is
/// only for instructions that have no pair, safe pointer or other byte order, unless it `isWide`.
struct Handler {
    dpu::Opcode opcode = dpu::Opcode::Unknown;
    dpu::Instruction::Use use = dpu::Instruction::Use::None;
    Condition::Facts facts = Condition::Facts::All;
    std::uint8_t size = 0;
    bool isWide = false;

    constexpr bool isKnown() const { return opcode != dpu::Opcode::Unknown; }
    constexpr bool accesses() const { return opcode == dpu::Opcode::Load || opcode == dpu::Opcode::Store; }
    /// Only `rsub` and its like have one.
    constexpr bool hasLeftImmediate() const {
        return !isKnown() || opcode == dpu::Opcode::Sub || opcode == dpu::Opcode::SubCarry;
    }
    /// Of one that is known.
    constexpr std::uint32_t flagsWritten() const {
        using enum dpu::Opcode;
        if (opcode >= Add && opcode <= SubCarry)
            return kZeroFlag | kCarryFlag;
        return accesses() || opcode == Call || opcode == DivStep || opcode == MovePair ? 0 : kZeroFlag;
    }
    /// It is only for instructions that write a register.
    constexpr bool hasResult() const {
        return isKnown() && use != dpu::Instruction::Use::Jump && opcode != dpu::Opcode::Call &&
               opcode != dpu::Opcode::Store && opcode != dpu::Opcode::Sub;
    }
};

/// The first one that fits is chosen.
constexpr auto kHandlers = [] {
    using enum dpu::Opcode;
    using enum Condition::Facts;
    using Use = dpu::Instruction::Use;
    std::array<Handler, 57> handlers{};
    std::size_t count = kFirstKnownHandler;
    for (const dpu::Opcode opcode : {Add, Sub, And, Or, Acquire, Release})
        handlers.at(count++) = {opcode, Use::Jump, Flags};
    handlers.at(count++) = {Sub, Use::Jump, Signs};
    for (const dpu::Opcode opcode : {Add, Sub, And, Or, Xor, ShiftLeft, ShiftRight, Multiply, Count})
        for (const Use use : {Use::None, Use::Jump})
            handlers.at(count++) = {opcode, use};
    for (const dpu::Opcode opcode : {AddCarry, SubCarry, ShiftArithmetic, ShiftLeftAdd, ShiftRightAdd, ShiftLeftSub,
                                     LostLeft, LostRight, Extend, Call, RotateLeftAdd})
        handlers.at(count++) = {opcode, Use::None};
    for (const dpu::Opcode opcode : {Load, Store})
        for (const std::uint8_t size : {1, 2, 4, 8})
            handlers.at(count++) = {opcode, Use::None, All, size, size == 8};
    for (const dpu::Opcode opcode : {MulStep, DivStep, MovePair, Or})
        handlers.at(count++) = {opcode, Use::None, All, 0, true};
    handlers.at(count++) = {MulStep, Use::Jump, Flags, 0, true};
    handlers.at(count++) = {SubCarry, Use::Jump};
    handlers.at(count++) = {ShiftLeftAdd, Use::Jump};
    handlers.at(count++) = {Sub, Use::Set, Flags};
    handlers.at(count++) = {Sub, Use::Set};
    handlers.at(count++) = {Xor, Use::Set};
    return handlers;
}();

} // namespace dpucheck::simulator
