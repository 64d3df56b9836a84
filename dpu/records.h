#pragma once

// The records of a trace, for those who read them and those who make them.

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>

namespace dpucheck::dpu {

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

/// The bytes of any record.
using Record = std::array<std::byte, sizeof(Step)>;
using RecordView = std::span<const std::byte, sizeof(Step)>;

enum class RecordKind : std::uint8_t {
    Execute,
    Transfer,
    IramWrite,
    Path,
    Event,
    Prelude,
    SetPc,
    SetRegister,
    Ignored,
    HostInstruction, ///< Only in format 1.
};

/// The format that records are made in. Format 1 is only read.
constexpr unsigned kTraceFormat = 4;

/// The format that a trace claims with its first record; nothing if that starts no trace. `isKnown` says whether it
/// can be read.
struct TraceFormat {
    unsigned number = 0;
    bool isKnown = false;
};
std::optional<TraceFormat> formatOf(RecordView first);
/// Nothing if the format has no such kind.
std::optional<RecordKind> kindOf(RecordView record, unsigned format);

/// Where a number lies in a record.
struct Field {
    std::uint8_t offset;
    std::uint8_t bytes;
    std::uint64_t mask = UINT64_MAX;

    std::uint64_t of(RecordView record) const {
        std::uint64_t value = 0;
        std::memcpy(&value, &record[offset], bytes);
        return value & mask;
    }
};

namespace field {
constexpr Field kPreludeKey{1, 1}, kPreludeValue{2, 4};
constexpr Field kTransferAddress{1, 4}, kTransferSize{5, 4}, kTransferFlags{9, 1};
/// A thread that the chip lacks stands for the host.
constexpr Field kInstructionWord{1, 6}, kIramSlot{7, 2}, kIramWriter{9, 1, Step::kThreadMask};
constexpr Field kPathBytes{1, 8};
constexpr Field kEventBegins{1, 1}, kEventActivity{2, 1};
constexpr Field kThread{1, 1, Step::kThreadMask}, kNewPc{2, 2}, kRegisterValue{2, 4}, kRegisterIndex{6, 1, 0x1f};
} // namespace field

/// The bits of `kTransferFlags`. Format 1 has no copies of WRAM among them.
constexpr unsigned kToDpu = 1, kInWram = 2;
/// The values of `kPreludeKey`, in the order in which they come.
enum class PreludeKey : std::uint8_t { Version, Threads, Registers, Iram, Mram, Wram, End };

Record recordOf(RecordKind kind, std::initializer_list<std::pair<Field, std::uint64_t>> fields);

/// In format 1 the host reaches WRAM and boots a thread by instructions of its own.
struct HostInstruction {
    enum class Kind : std::uint8_t { Other, Load, Store, Boot };

    Kind kind = Kind::Other;
    std::uint32_t operand = 0; ///< The address, or the thread.
};
HostInstruction hostInstructionOf(std::uint64_t word);

} // namespace dpucheck::dpu
