#pragma once

#include "debug/control/hit_count.h"
#include "debug/control/stop.h"
#include "debug/control/watch.h"
#include "debug/values/expression.h"

namespace dpucheck::debug {

struct Breakpoint {
    int id = 0;
    Stop::Reason kind = Stop::Reason::Line;
    std::optional<Expression> condition;
    std::map<const check::Executable*, std::vector<LineMap::Spot>> spots;
    std::optional<Watch> watch;
    bool onRead = false, onWrite = true;
    std::optional<HitCount> hitCount;
    std::optional<Message> log; ///< It is printed in place of a stop.
    /// If it is in the host: the numbers of the calls that it stops at, in order. It then has nothing else.
    std::optional<std::vector<std::uint32_t>> calls;
    /// For some records, how many hits come before them.
    mutable std::map<std::uint64_t, std::uint64_t> hitsBefore{{0, 0}};

    /// Each record tells by itself whether the run stops for it.
    bool isPlain() const { return !calls && !hitCount && !log && !(watch && watch->isByValue()); }
};

/// Some breakpoints, and what they make of each record.
class BreakpointSet {
public:
    BreakpointSet(const Timeline& timeline, TypeShelf& types, const std::vector<const Breakpoint*>& members);

    /// One that looks at all that may hit them. It lacks its tests.
    LineSearch::Query query() const;
    /// The stop, without its record, that an instruction or a copy of the host's is about to cause.
    std::optional<Stop> hitBy(const Approach& approach) const;
    std::optional<Stop> hitBy(const dpu::Span& hostWrite) const;

private:
    const Timeline& timeline_;
    TypeShelf& types_;
    std::vector<std::vector<const Breakpoint*>> byPc_;
    std::vector<const Breakpoint*> watching_;
};

/// The breakpoints of a session.
class Breakpoints {
public:
    explicit Breakpoints(const LineSearch& search) : lines_(search.maps()) {}

    /// `line` may move on. `file` is as reports name it. All throw Error if there is no such code.
    Breakpoint atLine(const std::string& file, std::uint32_t& line) const;
    Breakpoint atFunction(std::string_view name) const;
    static Breakpoint atInstruction(const check::Executable& executable, std::int64_t pc);
    /// In place of those that were set under this name.
    void set(const std::string& group, std::vector<Breakpoint> breakpoints) { groups_[group] = std::move(breakpoints); }

    std::vector<const Breakpoint*> where(const std::function<bool(const Breakpoint&)>& holds) const;
    const Breakpoint& withId(int id) const;

private:
    const std::map<const check::Executable*, LineMap>& lines_;
    std::map<std::string, std::vector<Breakpoint>> groups_;
};

/// The frame that a stop shows on top, if any.
std::optional<Frame> frameOf(const View& view, const Stop& stop);
/// Whether its condition holds. One that cannot be judged does, and the stop says so.
bool passes(const Breakpoint& breakpoint, const View& view, Stop& stop);

} // namespace dpucheck::debug
