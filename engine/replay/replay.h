#pragma once

#include "engine/state/machine_state.h"

namespace dpucheck::engine {

/// A state in motion: where in the trace it is, and who hears of it. The functions of replay/ and execute/ carry out
/// a record on the parts of the state, and turn what those find into events.
class Replay : public MachineState {
public:
    Replay(const Chip& sizes, const ReplayOptions& options, Observer& observer)
        : MachineState(sizes, options), observer_(observer) {}

    Observer& observer() const { return observer_; }
    Watcher* watcher() const { return watcher_; }
    void setWatcher(Watcher* watcher) { watcher_ = watcher; }

    /// The records from the one with this index on are about to be replayed; `first` is null unless they are steps.
    void beginAt(std::uint64_t record, const Step* first = nullptr) {
        firstRecord_ = record;
        first_ = current_ = first;
    }
    void moveTo(const Step* step) { current_ = step; }
    std::uint64_t record() const { return firstRecord_ + (current_ - first_); }

    Moment moment() const { return {record(), steps + (current_ - first_)}; }

    void emit(const Event& event) const { emitAsOf(event, moment()); }
    /// For what turns out only later to have mattered.
    void emitAsOf(const Event& event, const Moment& when) const {
        observer_.deliver(event, Inspector(*this, when.record, when.executeIndex));
    }
    /// Emits an event of the instruction that `tasklet` is executing.
    void emit(Event& event, const Tasklet& tasklet, Pc pc) const {
        event.tasklet = tasklet.id;
        event.site = tasklet.site(pc);
        event.isCurrent = true;
        emit(event);
    }

private:
    Observer& observer_;
    Watcher* watcher_ = nullptr;
    const Step* first_ = nullptr;
    const Step* current_ = nullptr;
    std::uint64_t firstRecord_ = 0;
};

} // namespace dpucheck::engine
