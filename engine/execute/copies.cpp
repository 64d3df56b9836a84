#include "engine/execute/copies.h"

#include "engine/execute/access.h"
#include "engine/memory/memory_map.h"

namespace dpucheck::engine {
namespace {

void checkCopy(Replay& replay, Tasklet& tasklet, Pc pc, Roles callee, const std::array<Span, 2>& sides) {
    const auto& [to, from] = sides;
    const CopyPaths* paths = replay.code->at(pc).copy;
    for (unsigned side = 0; paths != nullptr && !paths->isDma && side < ((callee & kFill) != 0 ? 1 : 2); ++side) {
        const std::optional<AccessPath>& path = paths->arguments[side];
        const Parts::Copy copy{side == 0, paths->hasConstantSize};
        const auto stray = path ? replay.parts.strayOf(replay, tasklet, pc, *path, sides[side], &copy) : std::nullopt;
        // What leaves the whole object shows in the function's own accesses.
        if (!stray || !contains(stray->object.span(), sides[side]))
            continue;
        AccessEvent event;
        event.write = copy.writes;
        event.address = sides[side].begin;
        event.size = sides[side].end - sides[side].begin;
        reportWramAccess(replay, tasklet, pc, *stray, event);
    }
    // A compiler may copy a structure onto itself.
    if ((callee & (kCopy | kStringCopy)) == 0 || !to.overlaps(from) || to.begin == from.begin)
        return;
    OverlapEvent event;
    event.object = objectAt(replay, Space::Wram, to.begin);
    // Otherwise they overlap only because one has left its object.
    if (event.object.kind != Object::Kind::None &&
        !(contains(event.object.span(), to) && contains(event.object.span(), from)))
        return;
    event.address = to.begin;
    event.size = to.end - to.begin;
    event.source = from.begin;
    event.isString = (callee & kStringCopy) != 0;
    event.touched = sides;
    replay.emit(event, tasklet, pc);
}

/// Returns whether a side of the copy is meant to be in MRAM.
bool reportMramSides(Replay& replay, Tasklet& tasklet, Pc pc, Roles callee, const std::array<Span, 2>& sides) {
    bool found = false;
    for (unsigned side = 0; side < ((callee & kFill) != 0 ? 1 : 2); ++side) {
        if (!isMramArgument(replay, pc, side, {tasklet.registers[side].tag}, sides[side]))
            continue;
        AccessEvent event;
        event.write = side == 0;
        event.address = sides[side].begin;
        event.size = sides[side].end - sides[side].begin;
        event.mramPointer = found = true;
        reportWramAccess(replay, tasklet, pc, {}, event);
    }
    return found;
}

} // namespace

void enterCopy(Replay& replay, Tasklet& tasklet, Pc pc, Roles callee) {
    const auto& [to, from, size] = std::tie(tasklet.registers[0], tasklet.registers[1], tasklet.registers[2]);
    if ((callee & kStringCopy) != 0 || size.bits - 1 >= kWramBytes || (to.undefined | size.undefined) != 0)
        return;
    const std::array sides{spanOf(Space::Wram, to.bits, size.bits), spanOf(Space::Wram, from.bits, size.bits)};
    if (!reportMramSides(replay, tasklet, pc, callee, sides))
        checkCopy(replay, tasklet, pc, callee, sides);
}

void leaveStringCopy(Replay& replay, Tasklet& tasklet, const CallFrame& frame) {
    const Address to = frame.arguments[0], from = frame.arguments[1];
    Address end = to;
    while (end < kWramBytes && (replay.wram.at(end).value.bits >> 8 * (end % 4) & 0xff) != 0)
        ++end;
    if (const Pc call = pcOf(frame.call); replay.code->at(call).isUsers)
        checkCopy(replay, tasklet, call, kStringCopy,
                  {spanOf(Space::Wram, to, end + 1 - to), spanOf(Space::Wram, from, end + 1 - to)});
}

} // namespace dpucheck::engine
