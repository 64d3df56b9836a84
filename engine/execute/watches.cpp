#include "engine/execute/watches.h"

#include "engine/execute/conflicts.h"
#include "engine/execute/polling.h"
#include "engine/execute/synchronisation.h"
#include "engine/execute/uses.h"

namespace dpucheck::engine {

void afterWatchedLoad(Replay& replay, Tasklet& tasklet, const Span& bytes) {
    if (replay.code->runtime().isWatched(bytes.begin, Watch::Kind::Flag) || replay.flags.isAdopted(bytes))
        acquireFlag(replay, tasklet, bytes);
}

void afterWatchedStore(Replay& replay, Tasklet& tasklet, Pc pc, const Span& bytes, const Value& value,
                       std::uint32_t before) {
    const auto address = static_cast<Address>(bytes.begin);
    const Watch* watch = replay.code->runtime().watchAt(address);
    if (watch == nullptr && !replay.flags.isAdopted(bytes))
        return;
    switch (watch != nullptr ? watch->kind : Watch::Kind::Flag) {
    case Watch::Kind::HeapPointer:
        if ((replay.contexts.rolesAt(tasklet.site(pc)) & kHeapReset) != 0)
            noteHeapReset(replay, tasklet, pc);
        replay.heap.moveTop(replay.objects, value.bits, tasklet.site(pc));
        break;
    case Watch::Kind::PrintBuffer:
        if (value.undefined != 0) {
            useUndefined(replay, tasklet, pc, UseEvent::Purpose::Print, value.origin);
            replay.wram.at(address).value.undefined = 0;
        }
        break;
    case Watch::Kind::LockWord:
        storeVirtualLocks(replay, tasklet, pc, *watch, address, before >> 8 * (address % 4), value.bits);
        break;
    case Watch::Kind::Flag: releaseFlag(replay, tasklet, {tasklet.epoch, tasklet.site(pc)}, bytes); break;
    }
}

} // namespace dpucheck::engine
