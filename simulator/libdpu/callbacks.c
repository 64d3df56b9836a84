// Callbacks, which run on the threads of the ranks.

#include "library.h"

#include <stdlib.h>

/// Of the ranks of a callback that is called only once. The last to arrive calls it.
struct Meeting {
    pthread_mutex_t mutex;
    pthread_cond_t ended;
    DpuSet set;
    uint32_t expected, present;
    bool isOver, isSpoilt;
    DpuStatus status;
};

static DpuStatus callBack(Job* job, DpuSet set, uint32_t index) {
    const bool isAside = (job->flags & kCallAside) != 0;
    if (isAside)
        stepAside(job);
    else
        hold(set, true);
    const DpuStatus status = job->callback(set, index, job->context);
    if (!isAside)
        hold(set, false);
    return status;
}

static void endCallback(Job* job) {
    countCallback(-1, (job->flags & kCallAside) != 0);
}

static DpuStatus callForRank(Job* job) {
    endLoans(job->rank, job->turn);
    const DpuStatus status = callBack(job, job->set, job->index);
    endCallback(job);
    return status;
}

static DpuStatus attend(Job* job, bool hasFailed) {
    Meeting* meeting = job->meeting;
    endLoans(job->rank, job->turn);
    pthread_mutex_lock(&meeting->mutex);
    meeting->isSpoilt |= hasFailed;
    if (--meeting->expected == 0) {
        pthread_mutex_unlock(&meeting->mutex);
        const DpuStatus status = meeting->isSpoilt ? kOk : callBack(job, meeting->set, UINT32_MAX);
        endCallback(job);
        pthread_mutex_lock(&meeting->mutex);
        meeting->status = status;
        meeting->isOver = true;
        pthread_cond_broadcast(&meeting->ended);
    }
    // Once the host is ending, the other ranks may never come.
    while (!meeting->isOver && !hasFailed && (job->flags & kCallAside) == 0 && !isHostEnding()) {
        struct timespec soon;
        clock_gettime(CLOCK_REALTIME, &soon);
        ++soon.tv_sec;
        pthread_cond_timedwait(&meeting->ended, &meeting->mutex, &soon);
    }
    const DpuStatus status = meeting->status;
    const bool isLast = --meeting->present == 0;
    pthread_mutex_unlock(&meeting->mutex);
    if (isLast)
        free(meeting);
    return status;
}

static DpuStatus callOnce(Job* job) {
    return attend(job, false);
}

static void missMeeting(Job* job) {
    attend(job, true);
}

static void queueCallback(const Job* job, Callback callback, void* context) {
    const uint32_t ranks = countRanks(job->set);
    Meeting* meeting = (job->flags & kCallOnce) != 0 ? resized(NULL, sizeof *meeting) : NULL;
    if (meeting)
        *meeting = (Meeting){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, job->set, ranks, ranks};
    countCallback(meeting ? 1 : (int)ranks, (job->flags & kCallAside) != 0);
    for (uint32_t index = 0; index < ranks; ++index) {
        Job* part = newPart(job, index);
        part->run = meeting ? callOnce : callForRank;
        part->drop = meeting ? missMeeting : endCallback;
        part->callback = callback;
        part->context = context;
        part->meeting = meeting;
        runLater(part);
    }
}

/// From within another callback, which already has the ranks to itself.
static DpuStatus callDirectly(DpuSet set, Callback callback, void* context, int flags) {
    if ((flags & kCallOnce) != 0)
        return callback(set, UINT32_MAX, context);
    DpuStatus status = kOk;
    for (uint32_t index = 0; index < countRanks(set) && status == kOk; ++index)
        status = callback(partAt(set, index), index, context);
    return status;
}

DpuStatus dpu_callback(DpuSet set, Callback callback, void* context, int flags) {
    if (!isValid(set))
        return refuseSet(__func__);
    const bool isLater = (flags & kCallLater) != 0;
    if ((flags & kCallAside) != 0 && !isLater)
        return refuse(__func__, kCannotCallAside,
                      "a callback with DPU_CALLBACK_NONBLOCKING but without DPU_CALLBACK_ASYNC");
    if (!isLater && isHeld(set))
        return callDirectly(set, callback, context, flags);
    Job* job = newJob(__func__, kCallBack, set, NULL);
    job->flags = flags;
    job->request.flags = (isLater ? kLater : 0) | ((flags & kCallWhileRunning) != 0 ? kAtOnce : 0);
    DpuStatus status = lastingFailure(set);
    status = status != kOk ? status : announce(job, NULL);
    if (status == kOk)
        queueCallback(job, callback, context);
    if (status == kOk && !isLater) {
        noteWait(job);
        status = awaitOwnJobs(set);
        noteEndOfWait();
    }
    freeJob(job);
    return status;
}
