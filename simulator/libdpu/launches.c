// Launching, waiting, and callbacks.

#include "library.h"

DpuStatus dpu_launch(DpuSet set, int policy) {
    if (!isValid(set))
        return refuseSet();
    if (policy != kLaunchAndReturn && policy != kLaunchAndWait)
        return refuse(kBadPolicy, "a launch that is neither DPU_SYNCHRONOUS nor DPU_ASYNCHRONOUS");
    Job* job = newJob(kLaunch, set, NULL);
    if (policy == kLaunchAndWait)
        return runInTurn(job);
    job->request.flags = kAtOnce;
    job->outlivesMain = true;
    Queue* queue = &allocationOf(set)->jobs;
    return isBusy(queue) ? runLater(job, queue) : runNow(job);
}

DpuStatus dpu_status(DpuSet set, bool* done, bool* faulted) {
    if (!isValid(set))
        return refuseSet();
    const bool hadJobs = isBusy(&allocationOf(set)->jobs);
    struct Reply reply = {0};
    Job* job = newJob(kPoll, set, NULL);
    job->reply = &reply;
    const DpuStatus status = runNow(job);
    *done = reply.values[0] != 0 && !hadJobs;
    *faulted = reply.values[1] != 0;
    return status;
}

DpuStatus dpu_sync(DpuSet set) {
    if (!isValid(set))
        return refuseSet();
    Allocation* allocation = allocationOf(set);
    do {
        drain(&allocation->jobs);
        drain(&allocation->asides);
    } while (!isInCallback() && isBusy(&allocation->jobs));
    const DpuStatus ofLaunch = runNow(newJob(kAwait, set, NULL));
    const DpuStatus ofJob = takeFailure(&allocation->jobs), ofAside = takeFailure(&allocation->asides);
    return markedAsLate(ofJob != kOk ? ofJob : ofAside != kOk ? ofAside : ofLaunch);
}

static DpuStatus callBack(Job* job) {
    if ((job->flags & kCallOnce) != 0 || job->set.kind == kSetOfOneDpu)
        return job->callback(job->set, 0, job->context);
    DpuStatus first = kOk;
    for (uint32_t index = 0; index < job->set.rankCount; ++index) {
        const DpuStatus status = job->callback(dpu_set_from_rank(&job->set.ranks[index]), index, job->context);
        first = first != kOk ? first : status;
    }
    return first;
}

static DpuStatus awaitAndCallBack(Job* job) {
    const DpuStatus ofLaunch = (job->flags & kCallWhileRunning) != 0 ? kOk : exchange(job);
    if (ofLaunch != kOk)
        return ofLaunch;
    if ((job->flags & kCallAside) == 0)
        return callBack(job);
    Job* aside = newJob(kAwait, job->set, NULL);
    aside->run = callBack;
    aside->callback = job->callback;
    aside->context = job->context;
    aside->flags = job->flags;
    return runLater(aside, &allocationOf(job->set)->asides);
}

DpuStatus dpu_callback(DpuSet set, Callback callback, void* context, int flags) {
    if (!isValid(set))
        return refuseSet();
    if ((flags & (kCallAside | kCallLater)) == kCallAside)
        return refuse(kCannotCallAside, "a callback with DPU_CALLBACK_NONBLOCKING but without DPU_CALLBACK_ASYNC");
    Job* job = newJob(kAwait, set, NULL);
    job->run = awaitAndCallBack;
    job->callback = callback;
    job->context = context;
    job->flags = flags;
    return (flags & kCallLater) != 0 ? runLater(job, &allocationOf(set)->jobs) : runInTurn(job);
}
