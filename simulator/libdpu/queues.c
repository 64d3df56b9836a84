// Each rank's queue of jobs, and the threads that work it off.

#include "library.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t queuesMutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t threadEnded = PTHREAD_COND_INITIALIZER;
static int threads;
static bool isEnding;
/// That this thread is carrying out for a queue. Its address stands for the thread.
static _Thread_local Job* ownJob;

bool isOnQueuesThread(void) {
    return ownJob != NULL;
}

bool isHostEnding(void) {
    return __atomic_load_n(&isEnding, __ATOMIC_RELAXED);
}

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000 + time.tv_nsec / 1000000 + 1;
}

/// A child of `fork` has neither the threads nor a use for its parent's jobs.
static Queue* lockQueue(Rank* rank) {
    pthread_mutex_lock(&queuesMutex);
    const pid_t process = getpid();
    if (rank->queue.process != process)
        rank->queue = (Queue){.process = process};
    return &rank->queue;
}

static void unlockQueue(void) {
    pthread_mutex_unlock(&queuesMutex);
}

static void finishJobs(void) {
    pthread_mutex_lock(&queuesMutex);
    __atomic_store_n(&isEnding, true, __ATOMIC_RELAXED);
    while (threads != 0 && !ownJob)
        pthread_cond_wait(&threadEnded, &queuesMutex);
    unlockQueue();
}

__attribute__((constructor)) static void forgetThreads(void) {
    static bool isRegistered;
    if (!isRegistered)
        isRegistered = pthread_atfork(NULL, NULL, forgetThreads) == 0;
    pthread_mutex_init(&queuesMutex, NULL);
    threads = 0;
}

/// Returns whether it may run.
static bool adaptToEnd(Job* job) {
    if (!isHostEnding())
        return true;
    for (size_t index = 0; index < job->pieceCount && job->request.call == kCopyFrom; ++index)
        job->pieces[index].bytes = NULL;
    return job->outlivesMain;
}

/// Returns whether the rank had one to wait for.
static bool takeLaunch(Rank* rank) {
    Queue* queue = lockQueue(rank);
    const bool had = queue->launchedAt != 0;
    queue->launchedAt = 0;
    unlockQueue();
    return had;
}

static DpuStatus awaitLaunch(Rank* rank) {
    return takeLaunch(rank) ? runNow(newInnerJob(kAwait, dpu_set_from_rank(&rank))) : kOk;
}

static DpuStatus carryOut(Job* job, DpuStatus earlier) {
    const bool passesLaunch = job->request.call != kLaunch && (job->request.flags & kAtOnce) != 0;
    const DpuStatus status = earlier != kOk || passesLaunch ? earlier : awaitLaunch(job->rank);
    if (status != kOk && job->drop)
        job->drop(job);
    if (status != kOk)
        return status;
    beforeLoanIsUsed(job->loan);
    const DpuStatus own = job->run(job);
    afterLoanIsUsed(job->loan);
    return own;
}

static void pop(Queue* queue) {
    queue->first = queue->first->next;
    --queue->length;
    pthread_cond_broadcast(&queue->changed);
}

static void* work(void* argument) {
    Queue* queue = lockQueue(argument);
    bool isWorker = true;
    while (isWorker && queue->first && adaptToEnd(queue->first)) {
        Job* job = ownJob = queue->first;
        const DpuStatus earlier = queue->failure;
        unlockQueue();
        const DpuStatus status = carryOut(job, earlier);
        __atomic_sub_fetch(&ownProcess()->queuedJobs, 1, __ATOMIC_RELAXED);
        lockQueue(argument);
        queue->failure = queue->failure != kOk || earlier != kOk ? queue->failure : status;
        if (job->isAside) {
            --queue->asides;
            isWorker = !queue->hasWorker;
            queue->hasWorker = true;
        } else {
            pop(queue);
        }
        freeJob(job);
    }
    queue->hasWorker &= !isWorker;
    --threads;
    pthread_cond_broadcast(&queue->changed);
    pthread_cond_broadcast(&threadEnded);
    unlockQueue();
    return NULL;
}

/// A non-blocking callback that waits for its own rank does not count among the rank's threads.
static bool hasSpareThread(const Rank* rank) {
    const bool isOwn = ownJob && ownJob->rank == rank && ownJob->isAside;
    return rank->queue.asides - (isOwn ? 1 : 0) < rank->allocation->profile.threadsInRank;
}

static void ensureWorker(Rank* rank) {
    Queue* queue = &rank->queue;
    if (queue->hasWorker || !queue->first || !hasSpareThread(rank) || (isHostEnding() && !queue->first->outlivesMain))
        return;
    pthread_t thread = 0;
    if (pthread_create(&thread, NULL, work, rank) != 0) {
        fputs("dpucheck: the host cannot start a thread for its asynchronous calls\n", stderr);
        abort();
    }
    pthread_detach(thread);
    queue->hasWorker = true;
    ++threads;
}

void stepAside(Job* job) {
    Queue* queue = lockQueue(job->rank);
    pop(queue);
    job->isAside = true;
    ++queue->asides;
    queue->hasWorker = false;
    ensureWorker(job->rank);
    unlockQueue();
}

DpuStatus runLater(Job* part) {
    static bool isRegistered;
    // As late as can be, so that it comes before the host's own handlers free anything.
    if (!__atomic_exchange_n(&isRegistered, true, __ATOMIC_RELAXED))
        atexit(finishJobs);
    __atomic_add_fetch(&ownProcess()->queuedJobs, 1, __ATOMIC_RELAXED);
    Rank* rank = part->rank;
    const uint32_t room = rank->allocation->profile.jobsInQueue;
    Queue* queue = lockQueue(rank);
    while (queue->length >= room && queue->holder != &ownJob && (queue->hasWorker || queue->asides != 0))
        pthread_cond_wait(&queue->changed, &queuesMutex);
    *(queue->first ? &queue->last->next : &queue->first) = part;
    queue->last = part;
    const uint64_t turn = part->turn = ++queue->turns, done = turn - ++queue->length;
    setTurnOfLoan(part->loan, turn);
    ensureWorker(rank);
    unlockQueue();
    // A host may rely on the length of the queue.
    if (turn > room)
        endLoans(rank, turn - room < done ? turn - room : done);
    return kOk;
}

void hold(DpuSet set, bool holds) {
    for (uint32_t index = 0; index < countRanks(set); ++index) {
        lockQueue(rankAt(set, index))->holder = holds ? &ownJob : NULL;
        unlockQueue();
    }
}

static bool anyRank(DpuSet set, bool (*holds)(const Queue*)) {
    bool found = false;
    for (uint32_t index = 0; index < countRanks(set) && !found; ++index) {
        found = holds(lockQueue(rankAt(set, index)));
        unlockQueue();
    }
    return found;
}

static bool isHeldByThisThread(const Queue* queue) {
    return queue->holder == &ownJob;
}

static bool isBusy(const Queue* queue) {
    return queue->first && !isHeldByThisThread(queue);
}

static bool isLaunched(const Queue* queue) {
    return queue->launchedAt != 0;
}

/// A launch that faults takes its time on hardware too, so a call that comes soon after it counts as waiting for it.
static bool isLaunchedLongAgo(const Queue* queue) {
    enum { kSoonMilliseconds = 50 };
    return isLaunched(queue) && now() - queue->launchedAt > kSoonMilliseconds;
}

bool isHeld(DpuSet set) {
    return anyRank(set, isHeldByThisThread);
}

bool hasJobs(DpuSet set) {
    return anyRank(set, isBusy);
}

bool hasLaunch(DpuSet set) {
    return anyRank(set, isLaunched);
}

void noteLaunch(DpuSet set) {
    for (uint32_t index = 0; index < countRanks(set) && sdkOfHost() >= kFirstSdkWithQueues; ++index) {
        lockQueue(rankAt(set, index))->launchedAt = now();
        unlockQueue();
    }
}

void drain(DpuSet set, bool andAsides) {
    for (uint32_t index = 0; index < countRanks(set); ++index) {
        Rank* rank = rankAt(set, index);
        Queue* queue = lockQueue(rank);
        const bool waits = !isHeldByThisThread(queue);
        ensureWorker(rank);
        while (waits && ((queue->first && queue->hasWorker) || !hasSpareThread(rank) ||
                         (andAsides && !ownJob && queue->asides != 0)))
            pthread_cond_wait(&queue->changed, &queuesMutex);
        const uint64_t done = queue->turns - queue->length;
        unlockQueue();
        endLoans(rank, done);
    }
}

static DpuStatus firstFailure(DpuSet set, bool clears) {
    DpuStatus first = kOk;
    for (uint32_t index = 0; index < countRanks(set); ++index) {
        Queue* queue = lockQueue(rankAt(set, index));
        first = first != kOk ? first : queue->failure;
        queue->failure = clears ? kOk : queue->failure;
        unlockQueue();
    }
    return first;
}

DpuStatus lastingFailure(DpuSet set) {
    return markedAsLate(firstFailure(set, false));
}

/// A fault that no call was waiting for stays with its rank.
static void noteUnseenFaults(DpuSet set, bool (*isDue)(const Queue*)) {
    for (uint32_t index = 0; index < countRanks(set); ++index) {
        Rank* rank = rankAt(set, index);
        if (!anyRank(dpu_set_from_rank(&rank), isDue))
            continue;
        struct Reply reply = {0};
        Job* job = newInnerJob(kPoll, dpu_set_from_rank(&rank));
        job->reply = &reply;
        if (runNow(job) == kOk && reply.values[0] != 0 && reply.values[1] != 0 && takeLaunch(rank)) {
            lockQueue(rank)->failure = statusForHost(kFault);
            unlockQueue();
        }
    }
}

DpuStatus pollRanks(Job* job, bool* done, bool* faulted) {
    const DpuSet set = job->set;
    const bool hadJobs = hasJobs(set);
    struct Reply reply = {0};
    job->reply = &reply;
    const DpuStatus status = runNow(job);
    *done = reply.values[0] != 0 && !hadJobs;
    *faulted = reply.values[1] != 0;
    if (*faulted)
        noteUnseenFaults(set, isLaunched);
    for (uint32_t index = 0; index < countRanks(set) && *done; ++index) {
        const Queue* queue = lockQueue(rankAt(set, index));
        const uint64_t finished = queue->turns - queue->length;
        unlockQueue();
        endLoans(rankAt(set, index), finished);
    }
    return status;
}

DpuStatus awaitOwnJobs(DpuSet set) {
    drain(set, false);
    return firstFailure(set, true);
}

DpuStatus awaitRanks(DpuSet set) {
    noteUnseenFaults(set, isLaunchedLongAgo);
    const DpuStatus lasting = lastingFailure(set);
    drain(set, false);
    DpuStatus status = lasting != kOk ? lasting : firstFailure(set, true);
    for (uint32_t index = 0; index < countRanks(set); ++index) {
        const DpuStatus ofLaunch = awaitLaunch(rankAt(set, index));
        status = status != kOk ? status : ofLaunch;
    }
    return status;
}

DpuStatus runInTurn(Job* job) {
    const bool passesLaunch = (job->request.flags & kAtOnce) != 0;
    if (hasJobs(job->set) || hasLaunch(job->set))
        noteWait(job);
    if (passesLaunch)
        drain(job->set, false);
    const DpuStatus status = passesLaunch ? lastingFailure(job->set) : awaitRanks(job->set);
    if (status == kOk)
        return runNow(job);
    noteEndOfWait();
    freeJob(job);
    return status;
}
