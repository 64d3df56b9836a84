#include "simulator/time/due_queue.h"

namespace dpucheck::simulator {

[[gnu::noinline]] void DueQueue::renumber(Ticks base) {
    DueQueue fresh;
    fresh.base_ = base;
    while (least_ != kAbsent) {
        const Due due = first();
        remove(due.tasklet);
        fresh.add(due);
    }
    *this = fresh;
}

} // namespace dpucheck::simulator
