#include "debug/control/breakpoints.h"

#include "base/text.h"
#include "debug/time/touch.h"
#include "debug/values/operators.h"

namespace dpucheck::debug {

Breakpoint Breakpoints::atLine(const std::string& file, std::uint32_t& line) const {
    Breakpoint breakpoint;
    const std::uint32_t wanted = line;
    for (const auto& [executable, lines] : lines_) {
        std::set<std::uint32_t> used;
        for (const engine::Slot& slot : executable->program->code)
            for (const engine::Scope& scope : slot.scopes)
                if (!scope.runtime && scope.at.line != 0)
                    used.insert(scope.at.file);
        std::vector<std::uint32_t> files;
        for (const std::uint32_t index : used)
            if (executable->sources.displayPath(index) == file)
                files.push_back(index);
        std::uint32_t moved = wanted;
        if (std::vector<LineMap::Spot> spots = lines.spotsOfLine(files, moved); !spots.empty()) {
            breakpoint.spots[executable] = std::move(spots);
            line = moved;
        }
    }
    if (breakpoint.spots.empty())
        throw base::Error("the DPU program has no code for this line");
    return breakpoint;
}

Breakpoint Breakpoints::atFunction(std::string_view name) const {
    Breakpoint breakpoint{.kind = Stop::Reason::Function};
    for (const auto& [executable, lines] : lines_) {
        std::vector<LineMap::Spot> spots = lines.spotsOfFunction(name);
        if (const engine::Function* function = executable->program->findFunction(name); function && spots.empty())
            spots.push_back({function->code.begin, lines.levelsAt(function->code.begin) - 1});
        if (!spots.empty())
            breakpoint.spots[executable] = std::move(spots);
    }
    if (breakpoint.spots.empty())
        throw base::Error(base::concat("the DPU program has no function `", name, '`'));
    return breakpoint;
}

Breakpoint Breakpoints::atInstruction(const check::Executable& executable, std::int64_t pc) {
    if (pc < 0 || pc >= std::ssize(executable.program->code))
        throw base::Error("the DPU program has no instruction there");
    return {.kind = Stop::Reason::Instruction, .spots = {{&executable, {{static_cast<dpu::Pc>(pc)}}}}};
}

std::vector<const Breakpoint*> Breakpoints::where(const std::function<bool(const Breakpoint&)>& holds) const {
    std::vector<const Breakpoint*> found;
    for (const auto& [name, members] : groups_)
        for (const Breakpoint& breakpoint : members)
            if (holds(breakpoint))
                found.push_back(&breakpoint);
    return found;
}

const Breakpoint& Breakpoints::withId(int id) const {
    return *where([&](const Breakpoint& one) { return one.id == id; }).at(0);
}

std::optional<Frame> frameOf(const View& view, const Stop& stop) {
    const std::vector<Frame> frames =
        stop.tasklet != engine::kNoTasklet ? framesOf(view, stop.tasklet) : std::vector<Frame>();
    return stop.hidden < std::ssize(frames) ? std::optional(frames[stop.hidden]) : std::nullopt;
}

bool passes(const Breakpoint& breakpoint, const View& view, Stop& stop) {
    if (!breakpoint.condition)
        return true;
    const std::optional<Frame> frame = frameOf(view, stop);
    try {
        return isTrue(view, breakpoint.condition->evaluate(view, frame ? &*frame : nullptr));
    } catch (const base::Error& error) {
        stop.message = base::concat("the condition cannot be judged here: ", error.what());
        return true;
    }
}

BreakpointSet::BreakpointSet(const Timeline& timeline, TypeShelf& types, const std::vector<const Breakpoint*>& members)
    : timeline_(timeline), types_(types), byPc_(dpu::kIramSlots) {
    for (const Breakpoint* breakpoint : members) {
        if (breakpoint->watch)
            watching_.push_back(breakpoint);
        for (const auto& [executable, spots] : breakpoint->spots)
            for (const LineMap::Spot spot : spots)
                if (std::ranges::count(byPc_.at(spot.pc), breakpoint) == 0)
                    byPc_[spot.pc].push_back(breakpoint);
    }
}

LineSearch::Query BreakpointSet::query() const {
    LineSearch::Query query{.needsArrival = [this](dpu::Pc pc) { return !byPc_[pc].empty(); }};
    if (watching_.empty())
        query.candidates = [this](const check::Executable& executable) {
            std::vector<dpu::Pc> pcs;
            for (std::size_t pc = 0; pc < executable.program->code.size(); ++pc)
                if (!byPc_[pc].empty())
                    pcs.push_back(pc);
            return pcs;
        };
    return query;
}

std::optional<Stop> BreakpointSet::hitBy(const Approach& approach) const {
    const auto& [state, tasklet, pc, lines, arrival] = approach;
    const check::Executable* executable = timeline_.executable();
    for (const Breakpoint* breakpoint : byPc_[pc]) {
        const auto spots = breakpoint->spots.find(executable);
        if (spots == breakpoint->spots.end())
            continue;
        const bool isExact = breakpoint->kind == Stop::Reason::Instruction;
        // Code without lines has only the first instruction of its function to stop at.
        const int outermost = isExact || !lines.isOnLine(pc)           ? -1
                              : breakpoint->kind == Stop::Reason::Line ? arrival.line
                                                                       : arrival.call;
        for (const LineMap::Spot spot : spots->second) {
            if (spot.pc != pc || spot.level < outermost)
                continue;
            Stop stop{.reason = breakpoint->kind,
                      .tasklet = tasklet.id,
                      .hidden = isExact ? 0 : lines.levelsAt(pc) - 1 - spot.level,
                      .showsRuntime = isExact,
                      .breakpoint = breakpoint->id};
            if (passes(*breakpoint, {state, *executable, types_}, stop))
                return stop;
        }
    }
    const Touch touch = !watching_.empty() ? touchOf(tasklet, state.code()->at(pc).instruction) : Touch();
    if (touch.read.empty() && touch.written.empty())
        return std::nullopt;
    for (const Breakpoint* breakpoint : watching_) {
        const dpu::Span bytes = breakpoint->watch->datum.span();
        if (((breakpoint->onWrite && touch.written.overlaps(bytes)) ||
             (breakpoint->onRead && touch.read.overlaps(bytes))) &&
            breakpoint->watch->isAlive(state))
            return Stop{.reason = Stop::Reason::Data,
                        .tasklet = tasklet.id,
                        .message = touch.written.overlaps(bytes) ? "written" : "read",
                        .breakpoint = breakpoint->id};
    }
    return std::nullopt;
}

std::optional<Stop> BreakpointSet::hitBy(const dpu::Span& hostWrite) const {
    for (const Breakpoint* breakpoint : watching_)
        if (breakpoint->onWrite && breakpoint->watch->tasklet == engine::kNoTasklet &&
            breakpoint->watch->executable == timeline_.executable() &&
            hostWrite.overlaps(breakpoint->watch->datum.span()))
            return Stop{.reason = Stop::Reason::Data, .message = "written", .breakpoint = breakpoint->id};
    return std::nullopt;
}

} // namespace dpucheck::debug
