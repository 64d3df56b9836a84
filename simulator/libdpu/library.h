// What the parts of the library share. It holds no state of a DPU: it turns calls into jobs and passes them on.

#pragma once

#include "libdpu.h"
#include "wire.h"

#include <pthread.h>
#include <sys/types.h>

typedef enum Status Status;
typedef struct Job Job;
typedef struct Loan Loan;
typedef struct Meeting Meeting;

enum { kMostCallers = 16 };

/// Where the host is.
typedef struct {
    void* frames[kMostCallers];
    int count;
    const char* script; ///< Python's frames, a line of text each. It is never freed.
} Stack;

typedef struct {
    char* bytes; ///< Of a copy, NULL stands for padding.
    size_t size;
    size_t room; ///< Of a copy: how many of them may be touched.
} Piece;

/// A rank's jobs, which are carried out in order. One mutex guards all queues.
typedef struct {
    pthread_cond_t changed;
    pid_t process;     ///< That its threads are in.
    Job *first, *last; ///< The first is under way.
    uint32_t length;
    uint64_t turns; ///< How many jobs it has had.
    bool hasWorker;
    uint32_t asides;    ///< The threads that are in non-blocking callbacks.
    const void* holder; ///< Stands for the thread whose blocking callback has the rank to itself.
    DpuStatus failure;
    int64_t launchedAt; ///< In milliseconds; 0 unless a launch has yet to be waited for.
} Queue;

typedef struct {
    uint32_t rankSize; ///< 0 if it is not stated.
    uint32_t jobsInQueue, threadsInRank;
    bool gathers;
    uint32_t mostBlocks; ///< Likewise.
} Profile;

typedef struct Allocation {
    struct Allocation* earlier;
    pid_t process;
    Profile profile;
    uint32_t rankCount, dpuCount;
    Rank** ranks;
    Dpu* dpus;
} Allocation;

struct Rank {
    Allocation* allocation;
    uint32_t dpuCount;
    Dpu* dpus;
    Queue queue;
};

/// A buffer that waits for a push.
typedef struct {
    void* bytes;
    uint32_t call; ///< Tells one dpu_prepare_xfer from another.
    bool isPushed, isShared;
    const Stack *place, *launch; ///< The second is the launch that has followed, if any.
} Prepared;

struct Dpu {
    Rank* rank; ///< First, since some hosts read it.
    struct DpuHandle handle;
    uint32_t load;        ///< Tells one load from another; 0 before the first.
    Prepared prepared[2]; ///< By the host's threads, and by callbacks.
};

/// One call of the host's, or one rank's share of it. Its pointers are its own, and go with it.
struct Job {
    Job* next;
    DpuStatus (*run)(Job* job);
    void (*drop)(Job* job); ///< In place of `run` on a rank that has failed. It may be NULL.
    DpuSet set;
    Rank* rank;    ///< Whose queue it is in,
    uint64_t turn; ///< and as which of its jobs, from 1.
    struct Request request;
    uint32_t* ids;
    const char* function;
    char* name;
    Stack stack;
    Piece* pieces;
    size_t pieceCount;
    Piece buffers;            ///< As in a Request.
    const char* overrunBlock; ///< The one that the last piece passes the end of.
    Loan* loan;
    BlockFinder blocks;
    void* contextCopy;
    Callback callback;
    void* context;
    uint32_t index; ///< For a callback.
    Meeting* meeting;
    int flags;
    bool outlivesMain;   ///< It needs nothing that may be gone once the host is ending.
    bool isAside;        ///< It has left its queue, and still runs.
    struct Reply* reply; ///< The caller's, if it waits and wants it.
    Piece* text;         ///< Likewise, for the bytes after the reply, which the caller frees.
};

extern struct Settings settings;

// process.c
struct Process* ownProcess(void);

// status.c
/// Then its `_exit` is ours.
bool isLinkedByProgram(void);
/// The version of the SDK that the host was made for, as in Request.
uint32_t sdkOfHost(void);
DpuStatus statusForHost(Status status);
DpuStatus markedAsLate(DpuStatus status);

// profile.c
/// Of `text` and the environment. Returns what is wrong with it, or NULL.
const char* readProfile(const char* text, Profile* profile);

// lacking.c
/// Tells dpucheck that the host needs the vendor's library for this function, and returns an error.
DpuStatus lack(const char* function);

// sets.c
bool isValid(DpuSet set);
uint32_t countDpus(DpuSet set);
uint32_t countRanks(DpuSet set);
Rank* rankAt(DpuSet set, uint32_t index);
/// The DPUs of the set that are in that rank.
DpuSet partAt(DpuSet set, uint32_t index);
Allocation* allocationOf(DpuSet set);
#define FOR_EACH_DPU(cursor, set)                                                                                      \
    for (DpuCursor cursor = dpu_set_dpu_iterator_from(set); (cursor).hasCurrent; dpu_set_dpu_iterator_next(&(cursor)))

// callers.c
Stack currentStack(void);
/// A copy that lasts, or NULL once there are too many.
const Stack* keptStack(const Stack* stack);
const Stack* keptCaller(void* caller);
/// Appends its callers as a Request has them, and returns how many bytes that took. `stack` may be NULL.
uint32_t appendCallers(Piece* to, const Stack* stack);
/// Likewise for the one address, if that is in a file that the host has loaded.
uint32_t appendAddress(Piece* to, const void* address);

// python.c
/// For Stack::script. NULL if this thread runs no Python.
const char* currentScript(void);
/// The value of DPU_ERR_DPU_FAULT in the vendor's binding, or 0 if that is not loaded.
long faultCodeOfBinding(void);

// jobs.c
/// Like `realloc`, but ends the host if memory is short.
void* resized(void* block, size_t bytes);
void append(Piece* to, const void* bytes, size_t size);
/// Call it on the host's thread. `set` is valid, or empty; `name` may be NULL.
Job* newJob(const char* function, enum Call call, DpuSet set, const char* name);
/// A job of the library's own, for which no call of the host's is noted.
Job* newInnerJob(enum Call call, DpuSet set);
/// The share of one rank, without pieces and buffers.
Job* newPart(const Job* whole, uint32_t index);
void freeJob(Job* job);
/// Takes the job.
DpuStatus runNow(Job* job);
/// Has dpucheck judge and number a call that is carried out later. `reply` may be NULL.
DpuStatus announce(Job* job, struct Reply* reply);
/// Tells dpucheck that the call is about to wait in the library, in case the run is stopped meanwhile.
void noteWait(const Job* job);
/// For a call that returns without a further request.
void noteEndOfWait(void);
/// Tells dpucheck why, and returns the status.
DpuStatus refuse(const char* function, Status status, const char* why);
DpuStatus refuseSet(const char* function);
DpuStatus refuseJob(const Job* job, Status status, const char* why);

// queues.c
/// These two take the job. A part waits for room in its rank's queue. If the host ends first, it waits for the jobs up
/// to the first that does not outlive `main`.
DpuStatus runLater(Job* part);
DpuStatus runInTurn(Job* job);
/// Waits for the jobs and launches of the set's ranks, and returns what has failed.
DpuStatus awaitRanks(DpuSet set);
/// Waits for the jobs that the caller has just queued, and returns what has failed.
DpuStatus awaitOwnJobs(DpuSet set);
/// Waits for their jobs alone; with `andAsides`, also for non-blocking callbacks.
void drain(DpuSet set, bool andAsides);
/// What an earlier job has left on one of the ranks, for all later calls to return.
DpuStatus lastingFailure(DpuSet set);
bool hasJobs(DpuSet set);
bool hasLaunch(DpuSet set);
void noteLaunch(DpuSet set);
/// Asks how the launches stand, and takes note of those that have ended.
DpuStatus pollRanks(Job* job, bool* done, bool* faulted);
/// Lets the calls of this thread pass the queues of the set, or with `holds` false no longer.
void hold(DpuSet set, bool holds);
bool isHeld(DpuSet set);
/// The jobs behind this one go on, if the rank has a thread to spare.
void stepAside(Job* job);
bool isOnQueuesThread(void);
bool isHostEnding(void);

// prepared.c
Prepared* preparedOf(Dpu* dpu);
DpuStatus prepare(const char* function, DpuSet set, void* buffer);
void notePush(Dpu* dpu, bool keeps);
/// A call has failed, so the host is not expected to push them.
void excusePrepared(DpuSet set);
void noteLaunchOfPrepared(DpuSet set, const Stack* launch);
/// A host that ends without dpu_free may have given up, so only the buffers that a launch has followed count.
void forgetPrepared(Allocation* allocation, bool isOrderly);

// buffers.c
/// Adds the bytes of the job's next piece, which belong to its DPU of that index, from `at`.
void addPiece(Job* job, uint32_t dpu, size_t at, const void* bytes, size_t size);
/// Tells dpucheck of a mishap with the buffer at `bytes`. `other` may be NULL.
void notice(enum Mishap mishap, const Stack* place, const void* bytes, const Stack* other);

// loans.c
/// The job is about to be queued, and owns its pieces until the host can know that it has run.
void lend(Job* part, bool mayCompare);
void lendAnything(Job* part);
/// These three do nothing for NULL.
void setTurnOfLoan(Loan* loan, uint64_t turn);
void beforeLoanIsUsed(Loan* loan);
void afterLoanIsUsed(Loan* loan);
/// The jobs of the rank up to that turn are known to have run.
void endLoans(const Rank* rank, uint64_t turn);
/// Callbacks may fill buffers. One is counted from when it is queued until it has returned.
void countCallback(int change, bool isAside);
/// Returns whether a queued copy still owns some of the block that is being freed.
bool isLent(const char* block, size_t size, const Stack* release);

// connection.c
/// What most jobs run: one request to dpucheck, with the bytes of the pieces.
DpuStatus exchange(Job* job);
