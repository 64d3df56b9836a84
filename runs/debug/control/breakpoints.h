#pragma once

#include "debug/control/line_map.h"
#include "debug/control/stop.h"
#include "debug/time/timeline.h"
#include "debug/values/expression.h"

namespace dpucheck::debug {

/// Bytes to stop for, and for how long they are the variable in question.
struct Watch {
    std::string name;
    Datum datum;
    const check::Executable* executable = nullptr;
    int tasklet = engine::kNoTasklet; ///< For a local: it lives while this call is at that depth.
    std::size_t depth = 0;
    engine::CallFrame call{};

    /// Throws Error unless it is in memory.
    static Watch of(const View& view, std::string name, const Datum& datum);
    bool isAlive(const engine::StateView& state) const;
};

struct Breakpoint {
    int id = 0;
    Stop::Reason kind = Stop::Reason::Line;
    std::optional<Expression> condition;
    std::map<const check::Executable*, std::vector<LineMap::Spot>> spots;
    std::optional<Watch> watch;
    bool onRead = false, onWrite = true;
};

/// The breakpoints of a session, and what they make of each record.
class Breakpoints {
public:
    Breakpoints(Timeline& timeline, TypeShelf& types);

    const LineMap& linesOf(const check::Executable& executable) const { return lines_.at(&executable); }
    /// `line` may move on. `file` is as reports name it. Both throw Error if there is no such code.
    Breakpoint atLine(const std::string& file, std::uint32_t& line) const;
    Breakpoint atFunction(std::string_view name) const;
    /// In place of those that were set under this name.
    void set(const std::string& group, std::vector<Breakpoint> breakpoints);

    bool watchesData() const { return !watching_.empty(); }
    std::vector<dpu::Pc> pcsIn(const check::Executable& executable) const;
    /// The stop, without its record, that an instruction or a copy of the host's is about to cause.
    std::optional<Stop> hitBy(const engine::StateView& state, const engine::Tasklet& tasklet, dpu::Pc pc) const;
    std::optional<Stop> hitBy(const dpu::Span& hostWrite) const;
    const Breakpoint& withId(int id) const;
    /// Whether the condition of a data breakpoint holds in the timeline's present state; one that cannot be judged
    /// does.
    bool passes(const Breakpoint& breakpoint, const engine::StateView& state, Stop& stop) const;

private:
    Timeline& timeline_;
    TypeShelf& types_;
    std::map<const check::Executable*, LineMap> lines_;
    std::map<std::string, std::vector<Breakpoint>> groups_;
    std::vector<std::vector<const Breakpoint*>> byPc_;
    std::vector<const Breakpoint*> watching_;
};

} // namespace dpucheck::debug
