#pragma once

#include "dpu/chip.h"

#include <span>

namespace dpucheck::dpu {

constexpr std::uint8_t kStackPointer = 22, kReturnRegister = 23, kZeroRegister = 24, kIdRegister = 28;
/// Where a result goes that no register receives.
constexpr std::uint8_t kNoRegister = 32;

// clang-format off
enum class Opcode : std::uint8_t {
    Unknown,
    Add, AddCarry, Sub, SubCarry,
    And, AndNot, Nand, Or, OrNot, Nor, Xor, Nxor,
    ShiftLeft, ShiftRight, ShiftArithmetic, RotateLeft, RotateRight, ShiftLeftOnes, ShiftRightOnes,
    LostLeft, LostRight, LostLeftOnes, LostRightOnes,
    ShiftLeftAdd, ShiftLeftSub, ShiftRightAdd, RotateLeftAdd,
    Multiply, Count, Extend, CompareBytes, Saturate, Hash, Time,
    MulStep, DivStep, MovePair, SwapPair,
    Load, Store, ReadMram, WriteMram, LoadIram,
    Acquire, Release, Boot, Resume, Stop, RunBit, Call, Fault, Nop,
};

/// What a condition looks at. A condition and its negation are the same here: the trace says which way it went.
enum class Test : std::uint8_t {
    Constant, Zero, Sign, Parity, SourceZero, SourceSign, SourceParity, Carry, Overflow, CarryInto,
    BelowUnsigned, AboveUnsigned, BelowSigned, AboveSigned, WideZero, WideUnsigned, WideSigned,
    ShiftCount, Result, SmallFactors,
};
// clang-format on

/// A decoded instruction word.
struct Instruction {
    /// Its value is that of the register plus the immediate; one of them is zero.
    struct Source {
        std::uint8_t reg = kZeroRegister;
        std::uint32_t immediate = 0;
    };
    enum class Use : std::uint8_t { None, Jump, Set };

    Opcode opcode = Opcode::Unknown;
    std::uint8_t destination = kNoRegister;
    bool pair = false;       ///< The destination is a pair, or the data of a store.
    bool signExtend = false; ///< The high half of a pair gets the sign of the low half.
    /// In operand order, with `rsub` turned round. For memory access, the base and the data or MRAM address.
    Source left, right;
    std::uint8_t ra = kZeroRegister; ///< The register that source conditions test.
    std::int32_t offset = 0;         ///< Of a load, store or call; the length field of a DMA.
    std::uint8_t shift = 0;          ///< Of a shift-and-add or a step.
    std::uint8_t size = 0;           ///< The bytes that are loaded, stored or extended.
    bool isSigned = false;           ///< Those bytes are sign-extended.
    bool bigEndian = false;
    bool safePointer = false;
    std::uint8_t leftByte = 0, rightByte = 0; ///< What a multiplication takes of its sources.
    bool writesZero = false, writesCarry = false;

    Use conditionUse = Use::None;
    Test test = Test::Constant;
    std::uint8_t testedBit = 0; ///< Of Test::CarryInto.
    Pc target = 0;

    /// It computes one 32-bit value from its sources.
    bool isComputation() const { return opcode >= Opcode::Add && opcode <= Opcode::Time; }
    /// It may go on elsewhere than at the next slot. One that never jumps is encoded with the target 0.
    bool branches() const { return opcode == Opcode::Call || (conditionUse == Use::Jump && target != 0); }
    /// The register that gets the 32-bit value, or the low half.
    std::uint8_t lowDestination() const { return pair && destination != kNoRegister ? destination + 1 : destination; }
};

Instruction decode(std::uint64_t word);

/// Whether `loaded` is what the host library makes of the `built` code. It is the same, except that the calls that
/// `-pg` adds become a `nop`, or a store for the profiler, through which returns may lead as well.
bool isLoadedFrom(std::span<const std::uint64_t> loaded, std::span<const std::uint64_t> built);

} // namespace dpucheck::dpu
