#include "debug/control/watch.h"

#include "base/text.h"
#include "debug/values/locations.h"

namespace dpucheck::debug {

Watch Watch::of(const View& view, std::string name, const Datum& datum, const Frame* frame) {
    Watch watch{std::move(name), datum, &view.executable};
    const auto liveIn = [&](int tasklet, std::size_t depth) {
        watch.tasklet = tasklet;
        watch.depth = depth;
        watch.call = view.state.callsOf(view.state.tasklet(tasklet))[depth];
    };
    if (watch.isByValue()) {
        if (!datum.local || !datum.type->isScalar() || !frame || frame->depth == 0)
            throw base::Error(base::concat('`', watch.name, "` is neither in memory nor a scalar variable"));
        if (datum.local->locations.empty())
            throw base::Error(base::concat('`', watch.name, "` is optimised out everywhere"));
        liveIn(frame->tasklet, frame->depth - 1);
        return watch;
    }
    for (const engine::Tasklet& tasklet : view.state.tasklets()) {
        const std::span<const engine::CallFrame> calls = view.state.callsOf(tasklet);
        for (std::size_t depth = 0; depth < calls.size(); ++depth)
            if (datum.span().overlaps(tasklet.stackSpan()) && datum.home.address >= calls[depth].base)
                liveIn(tasklet.id, depth);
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

std::optional<std::uint64_t> Watch::valueIn(const View& view) const {
    const engine::Tasklet& owner = view.state.tasklet(tasklet);
    if (!isAlive(view.state) || view.state.callsOf(owner).size() != depth + 1 ||
        !datum.local->isInScope(owner.nextPc()))
        return std::nullopt;
    return bitsOf(view, datumOf(view, innermostFrameOf(view, tasklet), *datum.local));
}

} // namespace dpucheck::debug
