#pragma once

#include "dpu/records.h"
#include "dpu/runtime/functions.h"
#include "engine/host_events.h"
#include "engine/observer.h"
#include "engine/program/evidence.h"
#include "engine/usage.h"

#include <memory>
#include <span>

namespace dpucheck::engine {

class Code;
struct MachineState;
struct Tasklet;
class Replay;
class StateView;

/// Is shown each thing that changes a machine, before it does.
class Watcher {
public:
    virtual ~Watcher() = default;
    virtual void beforeStep(const StateView& state, const Tasklet& tasklet, Pc pc, const Step& step,
                            std::uint64_t record) = 0;
    /// `isInput` is false for the program's own initial data.
    virtual void beforeHostWrite(const Span& span, bool isInput) = 0;
};

struct ReplayOptions {
    /// Which bytes of MRAM to keep: none, those that the trace shows, or with `Machine::supply` all.
    enum class Contents : std::uint8_t { None, Seen, Complete };

    bool verify = false;  ///< Take no quick path, and throw if a load does not return what the stores put there.
    unsigned history = 0; ///< How many source lines to remember for each tasklet.
    Contents contents = Contents::None;
};

/// Replays one DPU. Every method throws Error if what it is told cannot have happened, or cannot be checked.
class Machine {
public:
    using State = LaunchState;

    Machine(const Chip& chip, const ReplayOptions& options, Observer& observer);
    ~Machine();

    /// Replays up to the first record that is no step, and returns how many it took.
    /// `record` is the index in the trace of `steps[0]`.
    std::size_t run(std::span<const Step> steps, std::uint64_t record);

    void begin(Activity activity);
    void end();
    void writeIram(std::uint32_t slot, std::uint64_t word, bool byHost);
    /// Call once a LoadProgram activity has ended. The arguments outlive the machine.
    /// Returns what it has worked out. A load with the same arguments, whose observer wants the same events, may be
    /// given that as `known`, on any thread.
    std::shared_ptr<const Code> load(const Program& program, const SourceEvidence& evidence,
                                     std::span<const OwnAllocator> allocators,
                                     std::shared_ptr<const Code> known = nullptr);
    /// The records that follow are of this call of the host's.
    void noteHostCall(SharedStack stack);
    /// The next copy has these among its bytes.
    void expectStray(StrayBytes bytes);
    /// A copy by the host, with adjacent words merged.
    void transfer(Space space, Address address, std::uint32_t size, bool toDpu, std::uint64_t record);
    /// The data of a copy that the host has just made. `alike` may be null; it saves memory if it has the same.
    void supply(Space space, Address address, std::span<const std::byte> bytes, const MachineState* alike);
    /// Also the host's boot, with slot 0. On thread 0, outside the debugger's helpers, that starts a launch.
    void setPc(std::uint32_t thread, std::uint32_t slot);
    void setRegister(std::uint32_t thread, std::uint32_t index, std::uint32_t value);

    /// Delivers it, about the bytes of `span` if there are any. `record` is the index of the next record.
    void reportRerun(RerunEvent event, const Span& span, std::uint64_t record);

    /// The run is stopped before the record with this index, whether or not a launch is under way.
    void reportStop(std::uint64_t record);

    /// No more copies by the host are to come for the program now loaded.
    void finish();

    State state() const;
    /// Control has left the program, so the rest of the launch means nothing.
    bool hasLostTrack() const;
    /// From 1.
    std::uint32_t launch() const;
    bool inActivity() const;
    /// Of programs, over all loads: neither helper code nor repeated records.
    std::uint64_t instructions() const;
    /// Of the program now loaded; take it before the next load.
    Usage usage() const;
    std::vector<Usage::OfMram> mapOfMram() const;
    /// Likewise: the instructions that ran, and that only their source could have judged, which is absent.
    std::vector<Pc> unjudged() const;

    /// It may be null. One slows the replay down.
    void setWatcher(Watcher* watcher);
    const MachineState& current() const;
    /// All that the records so far have made, apart from what the observer keeps.
    std::shared_ptr<const MachineState> save() const;
    /// Goes back, or forward, to what this machine or another one saved. The observer is not told.
    void restore(const MachineState& saved);

private:
    std::unique_ptr<Replay> replay_;
};

} // namespace dpucheck::engine
