#pragma once

// What a trace says, in the form in which a machine takes it.

#include <array>
#include <cstdint>
#include <cstring>

namespace dpucheck::engine {

/// One executed instruction, laid out as the simulator records it so that it is replayed in place.
struct Step {
    /// The bits of `flips`.
    static constexpr std::uint32_t kThreadMask = 0x1f, kJump = 0x20, kRepeated = 0x40, kFlipCarry = 0x80,
                                   kFlipZero = 0x100;

    std::uint8_t kind; ///< 0; anything else is some other record.
    std::array<std::uint8_t, 8> resultBytes;
    std::array<std::uint8_t, 2> flipBytes;

    std::uint64_t result() const {
        std::uint64_t value = 0;
        std::memcpy(&value, resultBytes.data(), sizeof value);
        return value;
    }
    std::uint32_t flips() const { return flipBytes[0] | flipBytes[1] << 8; }
    std::uint32_t thread() const { return flips() & kThreadMask; }
    bool jumps() const { return (flips() & kJump) != 0; }
    /// The pipeline had to issue the instruction again, and this record changes nothing.
    bool isRepeated() const { return (flips() & kRepeated) != 0; }
};
static_assert(sizeof(Step) == 11 && alignof(Step) == 1);

/// Work of the host library that brackets records. Activities nest.
enum class Activity : std::uint8_t { Reset, ExtractContext, RestoreContext, MramProgram, LoadProgram, DebugAction };

enum class LaunchState : std::uint8_t {
    Idle,       ///< No launch is under way.
    Running,    ///< A trace that ends here stops in mid-run.
    Faulted,    ///< The launch ended in a fault.
    Deadlocked, ///< The launch is proven never to end, as it waits or loops. Further steps of it are skipped.
};

} // namespace dpucheck::engine
