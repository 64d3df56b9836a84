#pragma once
// The values of scalar variables, as far as the replay has seen them.

#include "engine/program/access_path.h"

namespace dpucheck::engine {

struct MachineState;
struct Tasklet;
struct Value;

/// The innermost frame of a tasklet that runs the user's code.
struct UserFrame {
    Pc pc = 0;
    Address stackPointer = 0;
    const Value* registers = nullptr; ///< Null if it has called another, which may have reused them.
};

std::optional<UserFrame> userFrameOf(const MachineState& state, const Tasklet& tasklet, Pc pc);

struct Scalar {
    /// In optimised code the last two can be an iteration early or late.
    enum class Source : std::uint8_t { Memory, Register, Constant };

    std::int64_t number = 0; ///< Extended as its type is; of a float, its bits.
    Source source = Source::Memory;
};

std::optional<Scalar> scalarOf(const MachineState& state, const UserFrame& frame, NamedVariable named);
/// Of a scalar in WRAM.
std::optional<Scalar> scalarIn(const MachineState& state, const Type& type, Address address);

/// How C names what the load or store at `pc` reaches through a pointer: `cache[3]`, `node->next`. Empty in doubt.
std::string nameInSource(const MachineState& state, const Tasklet& tasklet, Pc pc, Address address);

} // namespace dpucheck::engine
