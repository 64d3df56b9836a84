#pragma once

#include "engine/basics.h"

#include <array>
#include <unordered_map>

namespace dpucheck::engine {

struct MachineState;
struct Tasklet;

/// Checks the replay against the trace: each load must return what the replayed stores and DMAs put there.
/// It keeps memory contents of its own, so that it shares no mistake with the shadow state.
class Verifier {
public:
    /// Call before the instruction takes effect. Throws Error on a mismatch.
    void observe(const MachineState& state, const Tasklet& tasklet, Pc pc, std::uint64_t result);
    /// The bytes were written with data that the trace does not hold.
    void forget(const Span& span);

private:
    static constexpr unsigned kPageBytes = 1024;
    /// 0 if unknown, else 0x100 plus the value.
    using Byte = std::uint16_t;
    using Page = std::array<Byte, kPageBytes>;

    Byte& at(Space space, Address address);

    std::array<std::unordered_map<Address, Page>, 2> pages_;
};

} // namespace dpucheck::engine
