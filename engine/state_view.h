#pragma once

#include "engine/calls/call_stacks.h"
#include "engine/definedness/origins.h"

namespace dpucheck::engine {

struct Lock;
struct MachineState;

/// What a debugger may ask of a machine between two records. It follows the machine, and must not outlive it.
class StateView {
public:
    /// A byte of MRAM, with its shadow.
    struct MramByte {
        std::optional<std::uint8_t> bits; ///< If they are known.
        std::uint8_t undefined = 0;
        OriginId origin = 0;
    };

    explicit StateView(const MachineState& state) : state_(&state) {}

    const Chip& chip() const;
    /// Null until a program is loaded. Most other questions need one.
    const std::shared_ptr<const Code>& code() const;
    const Program& program() const { return code()->program(); }

    /// Of this DPU, from 1.
    std::uint32_t launch() const;
    std::span<const Tasklet> tasklets() const;
    /// Any thread that a record can name.
    const Tasklet& tasklet(int id) const;
    /// It runs, spins or sleeps.
    bool isAlive(const Tasklet& tasklet) const;
    /// The instruction at which it sleeps, if it does.
    std::optional<Pc> sleepsAt(const Tasklet& tasklet) const;
    /// What it sleeps or spins for, if anything.
    std::optional<Waiter> waiterOf(const Tasklet& tasklet) const;
    /// The atomic bits by their number, then the virtual mutexes that have been used.
    std::vector<const Lock*> locks() const;
    /// Outermost first.
    std::span<const CallFrame> callsOf(const Tasklet& tasklet) const;
    /// The innermost pc of the call stack that has a user scope; the site's own pc if none has.
    Pc userPc(Site site) const;
    /// Since the program was loaded.
    std::uint64_t timesExecuted(Pc pc) const;

    /// The word of WRAM that holds the address.
    const Value& wordAt(Address address) const;
    /// Whether the trace has shown the value of that byte of WRAM.
    bool isKnownAt(Address address) const;
    MramByte mramAt(Address address) const;
    const ValueOrigin& originOf(OriginId id) const;
    Object objectAt(Space space, Address address) const;

    /// About how many bytes a saved copy takes.
    std::size_t footprint() const;

private:
    const MachineState* state_;
};

} // namespace dpucheck::engine
