#include "engine/execute/watches.h"

#include "engine/execute/synchronisation.h"
#include "engine/execute/uses.h"

namespace dpucheck::engine {

void beforeWatchedLoad(Replay& replay, Tasklet& tasklet, Address address) {
    if (replay.code->runtime().isWatched(address, Watch::Kind::Flag))
        replay.flags.acquire(tasklet, address);
}

void afterWatchedStore(Replay& replay, Tasklet& tasklet, Pc pc, Address address, const Value& value,
                       std::uint32_t before) {
    const Watch* watch = replay.code->runtime().watchAt(address);
    if (watch == nullptr)
        return;
    switch (watch->kind) {
    case Watch::Kind::HeapPointer: replay.heap.moveTop(replay.objects, value.bits, tasklet.site(pc)); break;
    case Watch::Kind::PrintBuffer:
        if (value.undefined != 0) {
            useUndefined(replay, tasklet, pc, UseEvent::Purpose::Print, value.origin);
            replay.wram.at(address).value.undefined = 0;
        }
        break;
    case Watch::Kind::LockWord:
        storeVirtualLocks(replay, tasklet, pc, *watch, address, before >> 8 * (address % 4), value.bits);
        break;
    case Watch::Kind::Flag:
        replay.flags.release(tasklet, address);
        replay.tick(tasklet);
        break;
    }
}

} // namespace dpucheck::engine
