#pragma once

#include "engine/observer.h"
#include "engine/usage.h"

#include <cstring>
#include <memory>
#include <span>

namespace dpucheck::engine {

/// One executed instruction, laid out as the simulator records it so that it is replayed in place.
struct Step {
    static constexpr std::uint8_t kThreadMask = 0x1f, kJump = 0x20, kRepeated = 0x40, kFlipCarry = 0x80;

    std::uint8_t kind; ///< 0; anything else is some other record.
    std::array<std::uint8_t, 8> resultBytes;
    std::uint8_t bits;
    std::uint8_t flipZero; ///< Bit 0.

    std::uint64_t result() const {
        std::uint64_t value = 0;
        std::memcpy(&value, resultBytes.data(), sizeof value);
        return value;
    }
};
static_assert(sizeof(Step) == 11 && alignof(Step) == 1);

/// The sizes of one DPU; none is above its limit in basics.h.
struct Chip {
    std::uint32_t threads = kMaxTasklets;
    std::uint32_t iramSlots = kIramSlots;
    std::uint32_t wramBytes = kWramBytes;
    std::uint32_t mramBytes = kMramBytes;
};

/// Work of the host library that brackets records. Activities nest.
enum class Activity : std::uint8_t { Reset, ExtractContext, RestoreContext, MramProgram, LoadProgram, DebugAction };

struct ReplayOptions {
    bool verify = false;  ///< Throw if a load does not return what the replayed stores put there.
    unsigned history = 0; ///< How many source lines to remember for each tasklet.
};

/// Replays one DPU. Every method throws Error if what it is told cannot have happened, or cannot be checked.
class Machine {
public:
    enum class State : std::uint8_t {
        Idle,       ///< No launch is under way.
        Running,    ///< A trace that ends here stops in mid-run.
        Faulted,    ///< The launch ended in a fault.
        Deadlocked, ///< The launch is proven never to end. Further steps of it are skipped.
    };

    Machine(const Chip& chip, const ReplayOptions& options, Observer& observer);
    ~Machine();

    /// Replays up to the first record that is no step, and returns how many it took.
    /// `record` is the index in the trace of `steps[0]`.
    std::size_t run(std::span<const Step> steps, std::uint64_t record);

    void begin(Activity activity);
    void end();
    void writeIram(std::uint32_t slot, std::uint64_t word, bool byHost);
    /// By pc, as the writes so far have left it.
    std::span<const std::uint64_t> iram() const;
    /// Call once a LoadProgram activity has ended. The arguments outlive the machine; `evidence` may be null.
    void load(const Program& program, const SourceEvidence* evidence);
    /// A copy by the host, with adjacent words merged.
    void transfer(Space space, Address address, std::uint32_t size, bool toDpu, std::uint64_t record);
    /// Also the host's boot, with slot 0. On thread 0, outside the debugger's helpers, that starts a launch.
    void setPc(std::uint32_t thread, std::uint32_t slot);
    void setRegister(std::uint32_t thread, std::uint32_t index, std::uint32_t value);

    State state() const;
    bool inActivity() const;
    /// Of programs, over all loads: neither helper code nor repeated records.
    std::uint64_t instructions() const;
    /// Of the program now loaded; take it before the next load.
    Usage usage() const;

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

} // namespace dpucheck::engine
