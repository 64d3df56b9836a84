// The buffers that wait for a push, and those for which none comes.

#include "library.h"

#include <stdlib.h>

Prepared* preparedOf(Dpu* dpu) {
    return &dpu->prepared[isOnQueuesThread() ? 1 : 0];
}

static void noticeIfUnpushed(const Prepared* prepared) {
    if (prepared->bytes && !prepared->isPushed && prepared->place)
        notice(kUnpushed, prepared->place, prepared->bytes, prepared->launch);
}

DpuStatus prepare(const char* function, DpuSet set, void* buffer) {
    static uint32_t calls;
    if (!isValid(set))
        return refuseSet(function);
    const Stack stack = currentStack();
    const Prepared fresh = {.bytes = buffer,
                            .call = __atomic_add_fetch(&calls, 1, __ATOMIC_RELAXED),
                            .isShared = countDpus(set) > 1,
                            .place = keptStack(&stack)};
    FOR_EACH_DPU(at, &set) {
        Prepared* prepared = preparedOf(at.current.dpu);
        if (buffer && prepared->bytes && sdkOfHost() < kFirstSdkWithQueues)
            return refuse(function, kAlreadyPrepared, "a second buffer for one DPU before a push");
        if (buffer && buffer != prepared->bytes && prepared->launch)
            noticeIfUnpushed(prepared);
        *prepared = fresh;
    }
    return kOk;
}

DpuStatus dpu_prepare_xfer(DpuSet set, void* buffer) {
    return prepare(__func__, set, buffer);
}

void notePush(Dpu* dpu, bool keeps) {
    Prepared* own = preparedOf(dpu);
    const Allocation* allocation = dpu->rank->allocation;
    // One buffer for a whole set has served once it is pushed for any DPU. Callbacks keep to their own rank.
    Dpu* others = isOnQueuesThread() ? dpu->rank->dpus : allocation->dpus;
    const uint32_t count = !own->isShared || own->isPushed ? 0
                           : isOnQueuesThread()            ? dpu->rank->dpuCount
                                                           : allocation->dpuCount;
    for (uint32_t index = 0; index < count; ++index)
        if (preparedOf(&others[index])->call == own->call)
            preparedOf(&others[index])->isPushed = true;
    own->isPushed = true;
    if (!keeps)
        own->bytes = NULL;
}

void excusePrepared(DpuSet set) {
    FOR_EACH_DPU(at, &set) {
        preparedOf(at.current.dpu)->isPushed = true;
    }
}

void noteLaunchOfPrepared(DpuSet set, const Stack* launch) {
    FOR_EACH_DPU(at, &set) {
        Prepared* prepared = preparedOf(at.current.dpu);
        if (prepared->bytes && !prepared->launch)
            prepared->launch = keptStack(launch);
    }
}

void forgetPrepared(Allocation* allocation, bool isOrderly) {
    for (Dpu* dpu = allocation->dpus; dpu != allocation->dpus + allocation->dpuCount; ++dpu) {
        for (int side = 0; side < 2; ++side) {
            if (isOrderly || dpu->prepared[side].launch)
                noticeIfUnpushed(&dpu->prepared[side]);
            dpu->prepared[side].bytes = NULL;
        }
    }
}
