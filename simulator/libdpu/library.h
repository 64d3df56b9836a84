// What the parts of the library share. It holds no state of a DPU: it turns calls into jobs and passes them on.

#pragma once

#include "libdpu.h"
#include "wire.h"

#include <pthread.h>
#include <sys/types.h>

typedef enum Status Status;
typedef struct Job Job;

/// Jobs that a thread carries out in order.
typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    pid_t process; ///< That the thread is in; 0 before the first job.
    bool hasThread;
    Job *first, *last; ///< The first is under way.
    DpuStatus failure; ///< The first since it was last asked for.
} Queue;

typedef struct {
    pid_t process;
    bool gathers;
    Queue jobs, asides;
    uint32_t rankCount;
    Rank** ranks;
} Allocation;

struct Rank {
    Allocation* allocation;
    uint32_t dpuCount;
    Dpu* dpus;
};

struct Dpu {
    struct DpuHandle handle;
    Rank* rank;
    void* buffers[2]; ///< Prepared by the host's threads, and by callbacks.
};

typedef struct {
    char* bytes; ///< Of a copy, NULL stands for padding.
    size_t size;
} Piece;

enum { kMostCallers = 12 };

/// One call of the host's. Its pointers are its own, and go with it.
struct Job {
    Job* next;
    DpuStatus (*run)(Job* job);
    DpuSet set;
    struct Request request;
    uint32_t* ids;
    char* name;
    void* callers[kMostCallers];
    int callerCount;
    Piece* pieces;
    size_t pieceCount;
    BlockFinder blocks;
    void* contextCopy;
    Callback callback;
    void* context;
    int flags;
    bool outlivesMain;   ///< It needs nothing that may be gone once the host is ending.
    struct Reply* reply; ///< The caller's, if it waits and wants it.
    Piece* text;         ///< Likewise, for the bytes after the reply, which the caller frees.
};

extern struct Settings settings;

// process.c
struct Process* ownProcess(void);

// status.c
/// Then its `_exit` is ours.
bool isLinkedByProgram(void);
/// The version of the SDK that the host was linked with, as in Request.
uint32_t sdkOfHost(void);
DpuStatus statusForHost(Status status);
DpuStatus markedAsLate(DpuStatus status);

// sets.c
bool isValid(DpuSet set);
uint32_t countDpus(DpuSet set);
Allocation* allocationOf(DpuSet set);
#define FOR_EACH_DPU(cursor, set)                                                                                      \
    for (DpuCursor cursor = dpu_set_dpu_iterator_from(set); (cursor).hasCurrent; dpu_set_dpu_iterator_next(&(cursor)))

// jobs.c
/// Like `realloc`, but ends the host if memory is short.
void* resized(void* block, size_t bytes);
/// Call it on the host's thread. `set` is valid, or empty; `name` may be NULL.
Job* newJob(enum Call call, DpuSet set, const char* name);
/// These three take the job.
DpuStatus runNow(Job* job);
DpuStatus runInTurn(Job* job);
/// If the host ends first, it waits for the jobs up to the first that does not outlive `main`.
DpuStatus runLater(Job* job, Queue* queue);
/// Waits for the queue's jobs, unless this is one of them.
void drain(Queue* queue);
bool isBusy(Queue* queue);
DpuStatus takeFailure(Queue* queue);
bool isInCallback(void);
/// Tells dpucheck why, and returns the status.
DpuStatus refuse(Status status, const char* why);
DpuStatus refuseSet(void);
DpuStatus refuseJob(const Job* job, Status status, const char* why);

// connection.c
/// What most jobs run: one request to dpucheck, with the bytes of the pieces.
DpuStatus exchange(Job* job);
