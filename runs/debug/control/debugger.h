#pragma once

#include "debug/control/hits.h"
#include "debug/control/printouts.h"
#include "debug/host/whole_run.h"

namespace dpucheck::debug {

/// Moves through a run from stop to stop. Afterwards the timeline stands at the stop. Throws Error.
class Debugger {
public:
    enum class Motion : std::uint8_t { Continue, Over, Into, Out, Instruction, OverInstruction };

    /// The timeline is of one DPU of the run.
    Debugger(const WholeRun& run, Timeline& timeline);

    Breakpoints& breakpoints() { return breakpoints_; }
    const Stop& stop() const { return stop_; }
    /// Nothing before a program is loaded.
    std::optional<View> view();
    /// Of a tasklet, as the stop shows them.
    std::vector<Frame> frames(int tasklet);
    /// The one that the host is about to make, else the one whose effect on this DPU came last. It may be null.
    const WholeRun::Call* call() const;
    /// The number of the latest launch of this DPU; 0 before the first.
    std::uint32_t launch();
    void stopAtFindings(bool stops) { stopsAtFindings_ = stops; }

    /// To before all else, from where a move finds the first stop.
    void rewind() { arrive({.isAhead = true}); }
    /// To the first line that runs.
    void enter();
    /// To the finding that first occurs at that record, else to the record.
    void goTo(std::uint64_t record);
    /// To just before the instruction at that record, or to just after the host's copy there.
    void visit(std::uint64_t record);
    void goToEnd() { arrive({.reason = Stop::Reason::End, .record = timeline_.end()}); }
    void goToCall(const WholeRun::Call& call) { arrive(stopAt(call.number)); }
    /// From one side of the race at which it stands to the other.
    void crossRace(const std::stop_token& token);
    /// A step is taken by that tasklet, or with none by any. Other tasklets move meanwhile as they did in the run.
    void move(Motion motion, Direction direction, int tasklet, const std::stop_token& token = {});
    /// To the next call of the host's, or the one before; or into a launch.
    void moveHost(Motion motion, Direction direction, const std::stop_token& token = {});
    /// What the program and the log points say in the records [from, to). The timeline is left anywhere.
    Printouts printedIn(std::uint64_t from, std::uint64_t to, const std::stop_token& token);
    /// The last instruction of the user's that ran before the stop. The timeline is left anywhere.
    std::optional<std::pair<const check::Executable*, dpu::Pc>> lastOnLine();

private:
    /// The stop of a step that ends at this instruction.
    using Goal = std::function<std::optional<Stop>(const Approach&)>;

    Goal goalOf(Motion motion, int tasklet);
    /// The nearest stop for the goal, or for one of these plain breakpoints.
    std::optional<Stop> search(const Goal& goal, const std::vector<const Breakpoint*>& breakpoints, Stretch stretch,
                               const std::stop_token& token);
    /// For the goal, a finding, or any breakpoint.
    std::optional<Stop> nearestStop(const Goal& goal, Stretch stretch, const std::stop_token& token);
    /// Of any tasklet.
    std::optional<Stop> nearestLine(Stretch stretch, const std::stop_token& token);
    /// Tells what happened to the watched bytes. Returns whether the breakpoint's condition holds afterwards.
    bool describeAccess(Stop& stop, Direction direction);
    Stop stopAt(std::uint32_t call) const;
    /// Whether the host makes that call beyond the present stop.
    bool isBeyond(std::uint32_t call, Direction direction) const;
    std::optional<Stop> nearestHostBreakpoint(Direction direction) const;
    Stop stopAtRecord(Stop::Reason reason, std::uint64_t record);
    void arrive(Stop stop);

    const WholeRun& run_;
    Timeline& timeline_;
    TypeShelf types_;
    LineSearch search_;
    Breakpoints breakpoints_;
    std::vector<Stop> findings_;
    bool stopsAtFindings_ = true;
    Stop stop_;
};

} // namespace dpucheck::debug
