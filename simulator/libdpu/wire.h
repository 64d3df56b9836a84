// What the library in a host and dpucheck say to each other. Both come from one executable, so it has no versions.

#pragma once

// NOLINTBEGIN: it is C as well.
#include <stdint.h>

#ifdef __cplusplus
namespace dpucheck::simulator::wire {
#endif

#define DPUCHECK_SETTINGS_MARK "dpucheck-settings"

/// dpucheck fills this in, in its copies of both libraries.
struct Settings {
    char mark[sizeof DPUCHECK_SETTINGS_MARK];
    char socket[48];    ///< An abstract name.
    char library[48];   ///< The path of our libdpu.
    char uncovered[48]; ///< The path of a file that takes the imports that it lacks, one a line.
    char board[48];     ///< The path of the Board.
    char isForced;      ///< Every process gets our library.
};

/// What a process that uses DPUs leaves for dpucheck to read, however it ends and whoever waits for it.
struct Process {
    int32_t pid;
    int32_t signal; ///< That it has crashed with.
    int32_t allocations, queuedJobs;
    char marksExit; ///< Each way to end by its own will sets `hasExited`.
    char hasExited;
    char name[18];
};

enum { kMostProcesses = 1 << 14 };

/// In memory that all share.
struct Board {
    uint32_t count;
    struct Process processes[kMostProcesses];
};

/// The codes of SDK 2024.2 and later.
enum Status {
    kOk = 0,
    kInternal = 1,
    kSystemError = 2,
    kNoSimulator = 3,
    kCannotAllocate = 4,
    kInvalidSet = 5,
    kBadWramAccess = 8,
    kBadIramAccess = 9,
    kBadMramAccess = 10,
    kBadSymbolAccess = 11,
    kMramBusy = 12,
    kAlreadyPrepared = 13,
    kParallelInMram = 14,
    kNoProgram = 16,
    kDifferentPrograms = 17,
    kAlreadyRunning = 20,
    kBadDirection = 21,
    kBadPolicy = 22,
    kFault = 23,
    kBadExecutable = 24,
    kBadProfile = 28,
    kUnknownSymbol = 29,
    kBadLog = 30,
    kNoLog = 31,
    kLogOverflow = 32,
    kCannotCallAside = 37,
    kTooManyTasklets = 38,
    kTooManyBlocks = 39,
    kGatherMismatch = 40,
    kGatherIsOff = 41,
    kGatherIsForMram = 42,
};

/// With what each takes besides DPUs, and what it returns.
enum Call {
    kAllocate,      ///< `size` DPUs, in ranks of `offset` if that is not 0. Gives a DpuHandle for each.
    kAllocateRanks, ///< Likewise.
    kFree,
    kLoad,        ///< `name` is the path, and `size` bytes follow. Gives the program's number.
    kFindSymbol,  ///< `name` in the program `offset`. Gives its address and size.
    kListSymbols, ///< Of that program. Gives their names, each with a NUL.
    kLaunch,
    kAwait,
    kCallBack, ///< Only ever checked.
    kPoll,     ///< Gives whether all are done, and whether one has faulted.
    /// A first reply allows a copy. Then `size` bytes for each DPU pass, and a second reply follows.
    kCopyTo,
    kCopyFrom,
    kBroadcast, ///< The bytes pass only once.
    kReadLog,   ///< Gives its text.
    kNotice,    ///< The library has seen the Mishap `offset` with the one buffer, which the callers had prepared or
                ///< queued.
    kNoteWait,  ///< The call waits for the queues, until its thread's next request that is not a kPart.
    kLack,      ///< The host has called a function that the library has only by name.
    kRefuse,    ///< The library has refused a call with the status `offset`, for the reason in `name`.
};

enum Mishap { kChanged, kReleased, kUnpushed };

enum {
    kBySymbol = 1,
    kAtOnce = 2,
    kGathers = 4,
    kOnlyCheck = 8, ///< Nothing is carried out. Gives `number`, whether any buffer is too small, and `ordinal`.
    kLater = 16,    ///< The host does not wait for it.
    kPart = 32,     ///< One rank's share of the call `number`, which has been checked, or a wait of the library's own.
    kSameBytes = 64 ///< Its buffers are those of each DPU.
};
enum { kAllDpus = -1, kFirstSdkWithQueues = 20210 };
enum {
    kFullRank = 64,
    kMostDpus = 4096,
    kMostTextBytes = 1 << 16,
    kMostProgramBytes = 1 << 28,
    kMostExtents = 1 << 18
};
/// Starts the path of a caller that is a line of a script. The file, this mark again and the function follow.
enum { kScriptMark = 1 };

/// It is followed by the ids of the DPUs, the function, the name, the callers, the buffers and the extents. Each caller
/// is an address or line of 8 bytes, a path and a NUL.
struct Request {
    uint32_t call;
    uint32_t sdk; ///< The host's version of the SDK, such as 20213.
    uint32_t dpus, nameBytes, callerBytes;
    uint32_t flags;
    uint32_t symbolAddress, symbolSize;
    uint64_t offset, size;
    uint32_t functionBytes, bufferBytes;
    uint32_t ranks;
    uint32_t number, ordinal; ///< Of a part: its process's launches so far, and its call's place among all calls.
    uint32_t extents;
    uint64_t thread; ///< Tells the threads of one process apart.
};

/// Where the next bytes of a copy are in the host's memory; address 0 for padding. A copy has all of them or none.
struct Extent {
    uint64_t address, size;
};

enum BufferKind { kUnknownBuffer, kHeapBuffer, kFreedBuffer, kStaticBuffer };

/// A buffer of the host's that may be too small for its copy. Two lists of callers follow: where it was allocated, and
/// where it was freed. A static one has only its own address and file, as the first.
struct Buffer {
    uint32_t kind;
    uint32_t dpu;        ///< Among those of the request.
    uint64_t at, length; ///< Which of that DPU's bytes it has.
    uint64_t offset;     ///< Of the first of them in its block,
    uint64_t blockSize;  ///< which has so many.
    uint32_t callerBytes[2];
};

struct Reply {
    uint32_t status;
    uint32_t values[3];
    uint32_t bytes; ///< So many follow.
};

struct DpuHandle {
    uint32_t id; ///< Never used again.
    uint16_t rank, member;
};

#ifdef __cplusplus
} // namespace dpucheck::simulator::wire
#endif
// NOLINTEND
