#pragma once

#include "debug/control/breakpoints.h"

namespace dpucheck::debug {

/// Moves through a run from stop to stop. Afterwards the timeline stands at the stop. Throws Error.
class Debugger {
public:
    enum class Motion : std::uint8_t { Continue, Over, Into, Out, Instruction };
    enum class Direction : std::uint8_t { Forward, Backward };

    explicit Debugger(Timeline& timeline);

    Breakpoints& breakpoints() { return breakpoints_; }
    const Stop& stop() const { return stop_; }
    /// Nothing before a program is loaded.
    std::optional<View> view();
    /// Of a tasklet, as the stop shows them.
    std::vector<Frame> frames(int tasklet);
    void stopAtFindings(bool stops) { stopsAtFindings_ = stops; }

    /// To the first line that runs.
    void enter();
    /// To the finding that first occurs at that record, else to the record.
    void goTo(std::uint64_t record);
    /// From one side of the race at which it stands to the other.
    void crossRace(const std::stop_token& token);
    /// A step is taken by that tasklet, or with none by any. Other tasklets move meanwhile as they did in the run.
    void move(Motion motion, Direction direction, int tasklet, const std::stop_token& token = {});

private:
    /// Of a step that ends at this instruction: how many inlined calls it has not entered.
    using Goal = std::function<std::optional<int>(const engine::StateView&, const engine::Tasklet&, dpu::Pc)>;

    Goal goalOf(Motion motion, int tasklet);
    /// The nearest stop among the records [from, to).
    std::optional<Stop> search(const Goal& goal, int tasklet, bool heedsBreakpoints, Direction direction,
                               std::uint64_t from, std::uint64_t to, const std::stop_token& token);
    /// Of any tasklet.
    std::optional<Stop> nearestLine(Direction direction, std::uint64_t from, std::uint64_t to,
                                    const std::stop_token& token);
    /// Tells what happened to the watched bytes. Returns whether the breakpoint's condition holds afterwards.
    bool describeAccess(Stop& stop, Direction direction);
    Stop stopAtRecord(Stop::Reason reason, std::uint64_t record);
    void arrive(Stop stop);

    Timeline& timeline_;
    TypeShelf types_;
    Breakpoints breakpoints_;
    std::vector<Stop> findings_;
    bool stopsAtFindings_ = true;
    Stop stop_;
};

} // namespace dpucheck::debug
