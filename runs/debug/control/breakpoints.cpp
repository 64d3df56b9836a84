#include "debug/control/breakpoints.h"

#include "base/text.h"
#include "debug/time/touch.h"
#include "debug/values/operators.h"

namespace dpucheck::debug {

Watch Watch::of(const View& view, std::string name, const Datum& datum) {
    if (!datum.isInMemory())
        throw base::Error(base::concat('`', name, "` is not in memory here"));
    Watch watch{std::move(name), datum, &view.executable};
    for (const engine::Tasklet& tasklet : view.state.tasklets()) {
        const std::span<const engine::CallFrame> calls = view.state.callsOf(tasklet);
        for (std::size_t depth = 0; depth < calls.size(); ++depth)
            if (datum.span().overlaps(tasklet.stackSpan()) && datum.home.address >= calls[depth].base) {
                watch.tasklet = tasklet.id;
                watch.depth = depth;
                watch.call = calls[depth];
            }
    }
    return watch;
}

bool Watch::isAlive(const engine::StateView& state) const {
    if (&state.program() != executable->program.get())
        return false;
    if (tasklet == engine::kNoTasklet)
        return true;
    const std::span<const engine::CallFrame> calls = state.callsOf(state.tasklet(tasklet));
    return depth < calls.size() && engine::pcOf(calls[depth].entry) == engine::pcOf(call.entry) &&
           calls[depth].base == call.base;
}

Breakpoints::Breakpoints(Timeline& timeline, TypeShelf& types)
    : timeline_(timeline), types_(types), byPc_(dpu::kIramSlots) {
    for (const check::Executable* executable : timeline.executables())
        lines_.try_emplace(executable, *executable->program);
}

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

void Breakpoints::set(const std::string& group, std::vector<Breakpoint> breakpoints) {
    groups_[group] = std::move(breakpoints);
    std::ranges::fill(byPc_, std::vector<const Breakpoint*>());
    watching_.clear();
    for (const auto& [name, members] : groups_)
        for (const Breakpoint& breakpoint : members) {
            if (breakpoint.watch)
                watching_.push_back(&breakpoint);
            for (const auto& [executable, spots] : breakpoint.spots)
                for (const LineMap::Spot spot : spots)
                    byPc_.at(spot.pc).push_back(&breakpoint);
        }
}

std::vector<dpu::Pc> Breakpoints::pcsIn(const check::Executable& executable) const {
    std::vector<dpu::Pc> pcs;
    for (std::size_t pc = 0; pc < executable.program->code.size(); ++pc)
        if (!byPc_[pc].empty())
            pcs.push_back(pc);
    return pcs;
}

const Breakpoint& Breakpoints::withId(int id) const {
    return **std::ranges::find(watching_, id, &Breakpoint::id);
}

bool Breakpoints::passes(const Breakpoint& breakpoint, const engine::StateView& state, Stop& stop) const {
    if (!breakpoint.condition)
        return true;
    const View view{state, *timeline_.executable(), types_};
    const std::vector<Frame> frames =
        stop.tasklet != engine::kNoTasklet ? framesOf(view, stop.tasklet) : std::vector<Frame>();
    try {
        return isTrue(view, breakpoint.condition->evaluate(view, stop.hidden < std::ssize(frames) ? &frames[stop.hidden]
                                                                                                  : nullptr));
    } catch (const base::Error& error) {
        stop.message = base::concat("the condition cannot be judged here: ", error.what());
        return true;
    }
}

std::optional<Stop> Breakpoints::hitBy(const engine::StateView& state, const engine::Tasklet& tasklet,
                                       dpu::Pc pc) const {
    const check::Executable* executable = timeline_.executable();
    for (const Breakpoint* breakpoint : byPc_[pc]) {
        const auto spots = breakpoint->spots.find(executable);
        if (spots == breakpoint->spots.end())
            continue;
        const auto spot = std::ranges::find(spots->second, pc, &LineMap::Spot::pc);
        if (spot == spots->second.end())
            continue;
        Stop stop{.reason = breakpoint->kind,
                  .tasklet = tasklet.id,
                  .hidden = linesOf(*executable).levelsAt(pc) - 1 - spot->level,
                  .breakpoint = breakpoint->id};
        if (passes(*breakpoint, state, stop))
            return stop;
    }
    const Touch touch = watchesData() ? touchOf(tasklet, state.code()->at(pc).instruction) : Touch();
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

std::optional<Stop> Breakpoints::hitBy(const dpu::Span& hostWrite) const {
    for (const Breakpoint* breakpoint : watching_)
        if (breakpoint->onWrite && breakpoint->watch->tasklet == engine::kNoTasklet &&
            breakpoint->watch->executable == timeline_.executable() &&
            hostWrite.overlaps(breakpoint->watch->datum.span()))
            return Stop{.reason = Stop::Reason::Data, .message = "written", .breakpoint = breakpoint->id};
    return std::nullopt;
}

} // namespace dpucheck::debug
