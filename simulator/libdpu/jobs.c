// Making jobs, and running them now or on a queue's thread.

#include "library.h"

#include <execinfo.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static _Thread_local Queue* ownQueue;

/// Guards the two below.
static pthread_mutex_t endMutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t threadEnded = PTHREAD_COND_INITIALIZER;
static int threads;
static bool isEnding;

void* resized(void* block, size_t bytes) {
    block = realloc(block, bytes + 1);
    if (!block) {
        fputs("dpucheck: the host is out of memory\n", stderr);
        abort();
    }
    return block;
}

Job* newJob(enum Call call, DpuSet set, const char* name) {
    Job* job = resized(NULL, sizeof *job);
    *job = (Job){.run = exchange, .set = set, .request = {.call = call, .sdk = sdkOfHost()}};
    job->callerCount = backtrace(job->callers, kMostCallers);
    job->ids = resized(NULL, countDpus(set) * sizeof *job->ids);
    FOR_EACH_DPU(at, &set) {
        job->ids[job->request.dpus++] = at.current.dpu->handle.id;
    }
    job->request.nameBytes = name ? strnlen(name, kMostTextBytes) : 0;
    job->name = memcpy(resized(NULL, job->request.nameBytes), name ? name : "", job->request.nameBytes);
    return job;
}

static void freeJob(Job* job) {
    free(job->ids);
    free(job->name);
    free(job->pieces);
    free(job->contextCopy);
    free(job);
}

DpuStatus runNow(Job* job) {
    const DpuStatus status = job->run(job);
    freeJob(job);
    return status;
}

DpuStatus runInTurn(Job* job) {
    drain(&allocationOf(job->set)->jobs);
    return runNow(job);
}

/// A child of `fork` has neither the thread nor a use for its parent's jobs.
static void lock(Queue* queue) {
    const pid_t process = getpid();
    if (queue->process != 0 && queue->process != process)
        memset(queue, 0, sizeof *queue);
    pthread_mutex_lock(&queue->mutex);
    if (queue->process == 0)
        queue->process = process;
}

static void countThreads(int change) {
    pthread_mutex_lock(&endMutex);
    threads += change;
    pthread_cond_broadcast(&threadEnded);
    pthread_mutex_unlock(&endMutex);
}

static void finishJobs(void) {
    pthread_mutex_lock(&endMutex);
    __atomic_store_n(&isEnding, true, __ATOMIC_RELAXED);
    while (threads != 0 && !ownQueue)
        pthread_cond_wait(&threadEnded, &endMutex);
    pthread_mutex_unlock(&endMutex);
}

static void forgetThreads(void) {
    pthread_mutex_init(&endMutex, NULL);
    threads = 0;
}

/// As late as can be, so that it comes before the host's own handlers free anything.
static void finishJobsAtExit(void) {
    pthread_atfork(NULL, NULL, forgetThreads);
    atexit(finishJobs);
}

/// Returns whether it may run.
static bool adaptToEnd(Job* job) {
    if (!__atomic_load_n(&isEnding, __ATOMIC_RELAXED))
        return true;
    for (size_t index = 0; index < job->pieceCount && job->request.call == kCopyFrom; ++index)
        job->pieces[index].bytes = NULL;
    return job->outlivesMain;
}

static void* work(void* argument) {
    Queue* queue = ownQueue = argument;
    lock(queue);
    while (queue->first && adaptToEnd(queue->first)) {
        Job* job = queue->first;
        pthread_mutex_unlock(&queue->mutex);
        const DpuStatus status = job->run(job);
        lock(queue);
        queue->failure = queue->failure != kOk ? queue->failure : status;
        queue->first = job->next;
        __atomic_sub_fetch(&ownProcess()->queuedJobs, 1, __ATOMIC_RELAXED);
        freeJob(job);
    }
    queue->hasThread = false;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->mutex);
    countThreads(-1);
    return NULL;
}

DpuStatus runLater(Job* job, Queue* queue) {
    static bool isRegistered;
    if (!__atomic_exchange_n(&isRegistered, true, __ATOMIC_RELAXED))
        finishJobsAtExit();
    lock(queue);
    pthread_t thread = 0;
    if (!queue->hasThread && pthread_create(&thread, NULL, work, queue) != 0) {
        pthread_mutex_unlock(&queue->mutex);
        freeJob(job);
        return refuse(kSystemError, "an asynchronous call, for which the host cannot start a thread");
    }
    if (!queue->hasThread) {
        pthread_detach(thread);
        countThreads(1);
    }
    __atomic_add_fetch(&ownProcess()->queuedJobs, 1, __ATOMIC_RELAXED);
    queue->hasThread = true;
    *(queue->first ? &queue->last->next : &queue->first) = job;
    queue->last = job;
    pthread_mutex_unlock(&queue->mutex);
    return kOk;
}

void drain(Queue* queue) {
    lock(queue);
    while (queue->hasThread && !ownQueue)
        pthread_cond_wait(&queue->changed, &queue->mutex);
    pthread_mutex_unlock(&queue->mutex);
}

bool isBusy(Queue* queue) {
    lock(queue);
    const bool busy = queue->hasThread && queue != ownQueue;
    pthread_mutex_unlock(&queue->mutex);
    return busy;
}

DpuStatus takeFailure(Queue* queue) {
    lock(queue);
    const DpuStatus failure = queue->failure;
    queue->failure = kOk;
    pthread_mutex_unlock(&queue->mutex);
    return failure;
}

bool isInCallback(void) {
    return ownQueue != NULL;
}

DpuStatus refuseJob(const Job* job, Status status, const char* why) {
    Job* refusal = newJob(kRefuse, (DpuSet){0}, why);
    refusal->request.offset = status;
    if (job) {
        memcpy(refusal->callers, job->callers, sizeof job->callers);
        refusal->callerCount = job->callerCount;
    }
    runNow(refusal);
    return statusForHost(status);
}

DpuStatus refuse(Status status, const char* why) {
    return refuseJob(NULL, status, why);
}

DpuStatus refuseSet(void) {
    return refuse(kInvalidSet, "a call on a set of DPUs that no allocation has filled in");
}
