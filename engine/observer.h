#pragma once

#include "engine/events.h"

#include <string>
#include <vector>

namespace dpucheck::engine {

struct MachineState;

struct VariableValue {
    std::string name;
    std::string text;
    std::int64_t number = 0;
    /// Read from memory. Otherwise the debug information puts it in a register or calls it constant, which in
    /// optimised code can be an iteration early or late.
    bool exact = false;
};

/// One run of instructions on one line of the user's source.
struct HistoryLine {
    /// A load, a store or the MRAM side of a DMA.
    struct Effect {
        Object object;
        Address address = 0;
        std::uint32_t size = 0;
        bool write = false;
        bool dma = false;
        bool defined = true;
        std::uint64_t value = 0;
        std::string name;           ///< Of bytes in no variable: how the source reaches them, if that is known.
        const Type* type = nullptr; ///< Likewise.
    };

    Pc pc = 0;                   ///< Has a user scope.
    std::vector<Effect> effects; ///< The last few.
    std::uint64_t earlier = 0;   ///< How many came before those.
};

/// The state of the replay while an event is delivered.
class Inspector {
public:
    Inspector(const MachineState& state, std::uint64_t record, std::uint64_t executeIndex)
        : state_(state), record_(record), executeIndex_(executeIndex) {}

    const Program& program() const;
    /// The pc of `site`, then that of each call that led to it, innermost first.
    std::vector<Pc> callStack(Site site) const;
    /// The innermost pc of the call stack that has a user scope; the site's own pc if none has.
    Pc userPc(Site site) const;
    /// Whether the tasklet holds the mutex, or with an empty name any of the user's.
    bool holds(int tasklet, std::string_view mutex) const;
    /// The scalar variables whose values are known, in the innermost user code of a tasklet that is executing `pc`.
    std::vector<VariableValue> variables(int tasklet, Pc pc) const;
    /// The last ReplayOptions::history lines, oldest first.
    std::vector<HistoryLine> history(int tasklet) const;
    /// From 1.
    std::uint32_t launch() const;
    /// The index in the trace of the current record, and its index among the execute records.
    std::uint64_t record() const { return record_; }
    std::uint64_t executeIndex() const { return executeIndex_; }

private:
    const MachineState& state_;
    std::uint64_t record_;
    std::uint64_t executeIndex_;
};

/// Hears what a replay does. Unusual events are always delivered; ordinary access, DMA, stack and lock events
/// (events.h) and calls only if wanted. The `wants` questions are asked at most once, right after `programLoaded`.
class Observer {
public:
    virtual ~Observer() = default;

    /// Sites from before mean nothing from now on.
    virtual void programLoaded(const Program& program) = 0;
    virtual void launchStarted() = 0;
    virtual void deliver(const Event& event, const Inspector& inspector) = 0;

    /// An ordinary load or store is delivered if either its instruction or its object is wanted.
    virtual bool wantsAccessesAt(Pc pc, bool write, std::uint32_t size) = 0;
    /// `global` is null when the question is about every stack object, or every heap block.
    virtual bool wantsAccessesTo(Object::Kind kind, const Global* global) = 0;
    /// For `Access`: the two sides of a DMA. Also asked for `Dma`, `Call`, `Lock` and `Barrier`.
    virtual bool wantsOrdinary(EventKind kind) = 0;
    virtual bool wantsOrdinaryStack(int tasklet, std::uint32_t capacity) = 0;
};

} // namespace dpucheck::engine
