#pragma once

// The forms of instruction for which the one definition in perform.h is compiled on its own.

#include "dpu/isa/instruction.h"

#include <array>

namespace dpucheck::simulator {

/// A handler knows the opcode, the use of the condition and the size of an access. It is only for instructions that
/// have no pair, safe pointer or other byte order, unless it `isWide`.
struct Handler {
    dpu::Opcode opcode = dpu::Opcode::Unknown;
    dpu::Instruction::Use use = dpu::Instruction::Use::None;
    std::uint8_t size = 0;
    bool isWide = false;

    bool operator==(const Handler&) const = default;
};

constexpr std::uint8_t kGeneralHandler = 0, kStartsSlice = 1;

constexpr auto kHandlers = [] {
    using enum dpu::Opcode;
    using Use = dpu::Instruction::Use;
    std::array<Handler, 48> handlers{};
    std::size_t count = kStartsSlice + 1;
    for (const dpu::Opcode opcode : {Add, Sub, And, Or, Xor, ShiftLeft, ShiftRight, Multiply, Count})
        for (const Use use : {Use::None, Use::Jump})
            handlers.at(count++) = {opcode, use};
    for (const dpu::Opcode opcode : {AddCarry, SubCarry, ShiftArithmetic, ShiftLeftAdd, ShiftRightAdd, ShiftLeftSub,
                                     LostLeft, LostRight, Extend, Call})
        handlers.at(count++) = {opcode, Use::None};
    for (const dpu::Opcode opcode : {Load, Store})
        for (const std::uint8_t size : {1, 2, 4, 8})
            handlers.at(count++) = {opcode, Use::None, size, size == 8};
    for (const dpu::Opcode opcode : {MulStep, DivStep, MovePair, Or})
        handlers.at(count++) = {opcode, Use::None, 0, true};
    handlers.at(count++) = {MulStep, Use::Jump, 0, true};
    handlers.at(count++) = {SubCarry, Use::Jump};
    handlers.at(count++) = {ShiftLeftAdd, Use::Jump};
    handlers.at(count++) = {Sub, Use::Set};
    handlers.at(count++) = {Xor, Use::Set};
    handlers.at(count++) = {RotateLeftAdd, Use::None};
    return handlers;
}();

} // namespace dpucheck::simulator
