// Launching and waiting.

#include "library.h"

static DpuStatus startLaunch(Job* job) {
    const DpuStatus status = exchange(job);
    if (status == kOk)
        noteLaunch(job->set);
    return status;
}

static DpuStatus queueLaunch(Job* job) {
    const DpuStatus status = announce(job, NULL);
    for (uint32_t index = 0; index < countRanks(job->set) && status == kOk; ++index) {
        Job* part = newPart(job, index);
        part->outlivesMain = true;
        runLater(part);
    }
    freeJob(job);
    return status;
}

DpuStatus dpu_launch(DpuSet set, int policy) {
    if (!isValid(set))
        return refuseSet(__func__);
    if (policy != kLaunchAndReturn && policy != kLaunchAndWait)
        return refuse(__func__, kBadPolicy, "a launch that is neither DPU_SYNCHRONOUS nor DPU_ASYNCHRONOUS");
    if (lastingFailure(set) != kOk)
        return lastingFailure(set);
    Job* job = newJob(__func__, kLaunch, set, NULL);
    noteLaunchOfPrepared(set, &job->stack);
    if (policy == kLaunchAndWait) {
        const DpuStatus status = runInTurn(job);
        if (status != kOk)
            excusePrepared(set);
        return status;
    }
    job->request.flags = kAtOnce | kLater;
    job->run = startLaunch;
    return hasJobs(set) || hasLaunch(set) ? queueLaunch(job) : runNow(job);
}

DpuStatus dpu_status(DpuSet set, bool* done, bool* faulted) {
    return isValid(set) ? pollRanks(newJob(__func__, kPoll, set, NULL), done, faulted) : refuseSet(__func__);
}

DpuStatus dpu_sync(DpuSet set) {
    if (!isValid(set))
        return refuseSet(__func__);
    Job* job = newJob(__func__, kAwait, set, NULL);
    // With queues, the waiting is done before the request, and a fault is returned only once.
    job->request.flags = sdkOfHost() >= kFirstSdkWithQueues ? kOnlyCheck : 0;
    const DpuStatus status = runInTurn(job);
    if (status != kOk)
        excusePrepared(set);
    return status;
}
