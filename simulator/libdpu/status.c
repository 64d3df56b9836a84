#include "dynamic.h"
#include "library.h"

#include <string.h>

enum { kNewestSdk = 99999, kLateBit = INT32_MIN };

static uint32_t sdkNamed(const char* version) {
    uint32_t year = 0;
    for (; *version >= '0' && *version <= '9' && year < 1000; ++version)
        year = 10 * year + (*version - '0');
    return year < 2000 || *version != '.' ? kNewestSdk : 10 * year + (version[1] - '0');
}

static uint32_t sdk; ///< 0 until it is known.

__attribute__((constructor)) static void findSdk(void) {
    static const char kStart[] = "libdpu.so.";
    for (const struct link_map* object = _r_debug.r_map; object; object = object->l_next) {
        const char* name = neededLibrary(object, kStart);
        if (name) {
            sdk = sdkNamed(name + strlen(kStart));
            return;
        }
    }
}

bool isLinkedByProgram(void) {
    return neededLibrary(_r_debug.r_map, "libdpu.so") != NULL;
}

/// The vendor's Python binding shows its version only by its codes.
uint32_t sdkOfHost(void) {
    if (__atomic_load_n(&sdk, __ATOMIC_RELAXED) == 0) {
        const long added = kFault - faultCodeOfBinding();
        __atomic_store_n(&sdk, added == 3 ? 20203 : added == 2 ? 20232 : kNewestSdk, __ATOMIC_RELAXED);
    }
    return __atomic_load_n(&sdk, __ATOMIC_RELAXED);
}

/// How many codes were added after the host's version, all below kNoProgram + 1.
static int missingCodes(void) {
    return sdkOfHost() < kFirstSdkWithQueues ? 3 : sdkOfHost() < 20242 ? 2 : 0;
}

DpuStatus statusForHost(Status status) {
    if (status == kNoProgram && sdkOfHost() < kFirstSdkWithQueues)
        status = kUnknownSymbol;
    return (int)status - (status < kNoProgram ? 0 : missingCodes());
}

DpuStatus markedAsLate(DpuStatus status) {
    return status == kOk || sdkOfHost() < kFirstSdkWithQueues ? status : status | kLateBit;
}

static const char* wordsFor(Status status) {
    switch (status) {
    case kOk: return "no error";
    case kInternal: return "the library cannot carry out the call";
    case kParallelInMram: return "a copy beside a launch must be of WRAM";
    case kBadProfile: return "the profile is mistaken";
    case kTooManyBlocks: return "the copy has too many blocks";
    case kSystemError: return "a system call failed";
    case kNoSimulator: return "dpucheck's simulator cannot be reached";
    case kCannotAllocate: return "the DPUs cannot be allocated";
    case kInvalidSet: return "the call does not take this set of DPUs";
    case kBadWramAccess: return "the copy does not suit WRAM";
    case kBadIramAccess: return "the copy does not suit IRAM";
    case kBadMramAccess: return "the copy does not suit MRAM";
    case kBadSymbolAccess: return "the copy leaves its variable";
    case kMramBusy: return "MRAM is in use by a launch";
    case kAlreadyPrepared: return "the DPU has a buffer already";
    case kNoProgram: return "no program is loaded";
    case kDifferentPrograms: return "the DPUs have different programs";
    case kAlreadyRunning: return "a DPU is still running";
    case kBadDirection: return "the copy has no valid direction";
    case kBadPolicy: return "the launch has no valid policy";
    case kFault: return "a DPU has faulted";
    case kBadExecutable: return "the executable cannot be loaded";
    case kUnknownSymbol: return "the program offers no such symbol";
    case kBadLog: return "the log is damaged";
    case kNoLog: return "the program has no log";
    case kLogOverflow: return "the log has overflowed";
    case kCannotCallAside: return "a non-blocking callback must be asynchronous";
    case kTooManyTasklets: return "the program has too many tasklets";
    case kGatherMismatch: return "the blocks do not add up to the length";
    case kGatherIsOff: return "scatter-gather copies are not enabled";
    case kGatherIsForMram: return "scatter-gather copies are for MRAM";
    }
    return "an unknown error";
}

/// From SDK 2025.1 hosts free the text.
char* dpu_error_to_string(DpuStatus status) {
    const int code = status & ~kLateBit;
    return strdup(wordsFor(code <= kAlreadyPrepared || missingCodes() == 0 ? code : code + missingCodes()));
}
