// Copies between the host and its DPUs. dpucheck judges their places and sizes.

#include "library.h"

#include <stdlib.h>
#include <string.h>

enum { kMramBase = 0x08000000, kMramBytes = 1 << 26 };

/// The host's function, and the DPUs' side: a name, or else a symbol.
typedef struct {
    const char* function;
    const char* name;
    DpuSymbol symbol;
    uint32_t offset;
    size_t size;
} Target;

static bool hasOneLoad(DpuSet set) {
    const uint32_t first = dpu_set_dpu_iterator_from(&set).current.dpu->load;
    FOR_EACH_DPU(at, &set) {
        if (at.current.dpu->load != first && at.current.dpu->load != 0 && first != 0)
            return false;
    }
    return true;
}

static DpuStatus checkCopy(DpuSet set, int way, Target target) {
    if (!isValid(set))
        return refuseSet(target.function);
    if (way != kToDpu && way != kFromDpu)
        return refuse(target.function, kBadDirection, "a push that is neither DPU_XFER_TO_DPU nor DPU_XFER_FROM_DPU");
    if (target.name && !hasOneLoad(set))
        return refuse(target.function, kDifferentPrograms,
                      "a copy by name on DPUs that were loaded by separate calls; load the set with one call, or copy "
                      "by symbol");
    return lastingFailure(set);
}

static Job* newCopy(enum Call call, DpuSet set, Target target, int flags) {
    Job* job = newJob(target.function, call, set, target.name);
    job->request.flags = (target.name ? 0 : kBySymbol) | ((flags & kCopyLater) != 0 ? kLater : 0) |
                         (call == kBroadcast ? kSameBytes : 0);
    job->request.symbolAddress = target.symbol.address;
    job->request.symbolSize = target.symbol.size;
    job->request.offset = target.offset;
    job->request.size = target.size;
    return job;
}

static bool isOnOwnStack(const void* bytes) {
    enum { kUsualStackBytes = 8 << 20 };
    return (uintptr_t)bytes - (uintptr_t)__builtin_frame_address(0) < kUsualStackBytes;
}

/// Gives the job the one buffer, or else the DPUs of its set that have one prepared. Returns whether there is any.
static bool takeBuffers(Job* job, const void* only) {
    if (only) {
        addPiece(job, 0, 0, only, job->request.size);
        return true;
    }
    uint32_t count = 0;
    FOR_EACH_DPU(at, &job->set) {
        if (preparedOf(at.current.dpu)->bytes) {
            addPiece(job, count, 0, preparedOf(at.current.dpu)->bytes, job->request.size);
            job->ids[count++] = at.current.dpu->handle.id;
        }
    }
    job->request.dpus = count != 0 ? count : job->request.dpus;
    return count != 0;
}

static DpuStatus queueCopy(Job* job, const void* only) {
    struct Reply reply = {0};
    const DpuStatus status = announce(job, &reply);
    for (uint32_t index = 0; index < countRanks(job->set) && status == kOk; ++index) {
        Job* part = newPart(job, index);
        if (!takeBuffers(part, only)) {
            freeJob(part);
            continue;
        }
        part->outlivesMain = true;
        for (size_t piece = 0; piece < part->pieceCount && part->request.call != kCopyFrom; ++piece)
            part->outlivesMain &= !isOnOwnStack(part->pieces[piece].bytes);
        lend(part, reply.values[1] == 0);
        runLater(part);
    }
    freeJob(job);
    return status;
}

static DpuStatus submit(Job* job, const void* only, bool hasBuffers) {
    if (hasBuffers && (job->request.flags & kLater) != 0)
        return queueCopy(job, only);
    job->request.flags |= hasBuffers ? 0 : kOnlyCheck;
    return (job->request.flags & kLater) != 0 ? runNow(job) : runInTurn(job);
}

static DpuStatus copyOnce(enum Call call, DpuSet set, Target target, const void* bytes, int flags) {
    const DpuStatus status = checkCopy(set, kToDpu, target);
    if (status != kOk)
        return status;
    if (call == kCopyFrom && set.kind != kSetOfOneDpu)
        return refuse(target.function, kInvalidSet,
                      "a copy from a set of ranks; copy from each DPU, as in DPU_FOREACH");
    Job* job = newCopy(call, set, target, flags);
    return submit(job, bytes, bytes && takeBuffers(job, bytes));
}

DpuStatus dpu_copy_to(DpuSet set, const char* name, uint32_t offset, const void* from, size_t size) {
    return copyOnce(kBroadcast, set, (Target){__func__, name, {0}, offset, size}, from, 0);
}

DpuStatus dpu_copy_to_symbol(DpuSet set, DpuSymbol symbol, uint32_t offset, const void* from, size_t size) {
    return copyOnce(kBroadcast, set, (Target){__func__, NULL, symbol, offset, size}, from, 0);
}

DpuStatus dpu_copy_from(DpuSet set, const char* name, uint32_t offset, void* to, size_t size) {
    return copyOnce(kCopyFrom, set, (Target){__func__, name, {0}, offset, size}, to, 0);
}

DpuStatus dpu_copy_from_symbol(DpuSet set, DpuSymbol symbol, uint32_t offset, void* to, size_t size) {
    return copyOnce(kCopyFrom, set, (Target){__func__, NULL, symbol, offset, size}, to, 0);
}

DpuStatus dpu_broadcast_to(DpuSet set, const char* name, uint32_t offset, const void* from, size_t size, int flags) {
    return copyOnce(kBroadcast, set, (Target){__func__, name, {0}, offset, size}, from, flags);
}

DpuStatus dpu_broadcast_to_symbol(DpuSet set, DpuSymbol symbol, uint32_t offset, const void* from, size_t size,
                                  int flags) {
    return copyOnce(kBroadcast, set, (Target){__func__, NULL, symbol, offset, size}, from, flags);
}

DpuStatus dpu_copy_to_mram(Dpu* dpu, uint32_t address, const uint8_t* from, uint32_t size) {
    const Target target = {__func__, NULL, {kMramBase, kMramBytes}, address, size};
    return copyOnce(kBroadcast, dpu_set_from_dpu(dpu), target, from, 0);
}

DpuStatus dpu_copy_from_mram(Dpu* dpu, uint8_t* to, uint32_t address, uint32_t size) {
    const Target target = {__func__, NULL, {kMramBase, kMramBytes}, address, size};
    return copyOnce(kCopyFrom, dpu_set_from_dpu(dpu), target, to, 0);
}

static DpuStatus push(DpuSet set, int way, Target target, int flags) {
    DpuStatus status = checkCopy(set, way, target);
    if (status == kOk) {
        Job* job = newCopy(way == kToDpu ? kCopyTo : kCopyFrom, set, target, flags);
        job->request.flags |= (flags & kCopyWhileRunning) != 0 ? kAtOnce : 0;
        status = submit(job, NULL, takeBuffers(job, NULL));
    }
    if (!isValid(set))
        return status;
    // A refused push leaves its buffers, and is the one thing to say about them.
    FOR_EACH_DPU(at, &set) {
        notePush(at.current.dpu, status != kOk || (flags & kCopyKeepsBuffers) != 0);
    }
    return status;
}

DpuStatus dpu_push_xfer(DpuSet set, int way, const char* name, uint32_t offset, size_t size, int flags) {
    return push(set, way, (Target){__func__, name, {0}, offset, size}, flags);
}

DpuStatus dpu_push_xfer_symbol(DpuSet set, int way, DpuSymbol symbol, uint32_t offset, size_t size, int flags) {
    return push(set, way, (Target){__func__, NULL, symbol, offset, size}, flags);
}

/// Adds the blocks of one DPU as the job's next, unless it has none and need not.
static DpuStatus gatherFor(Job* job, const Dpu* dpu) {
    const Allocation* allocation = dpu->rank->allocation;
    const uint32_t most = allocation->profile.mostBlocks != 0 ? allocation->profile.mostBlocks : allocation->dpuCount;
    const size_t length = job->request.size;
    size_t size = 0;
    uint32_t count = 0;
    for (Block block = {0}; job->blocks.find(&block, dpu - allocation->dpus, count, job->blocks.context);) {
        if (++count > most)
            return refuseJob(job, kTooManyBlocks,
                             "a scatter-gather copy with more blocks for one DPU than the profile's "
                             "sgXferMaxBlocksPerDpu, which by default is the number of DPUs");
        if (size < length)
            addPiece(job, job->request.dpus, size, block.bytes,
                     block.size < length - size ? block.size : length - size);
        size += block.size;
    }
    if (size != length && (job->flags & kGatherAnyLength) == 0)
        return refuseJob(job, kGatherMismatch, "a scatter-gather copy whose blocks do not add up to its length");
    if (count != 0 && size < length)
        addPiece(job, job->request.dpus, size, NULL, length - size);
    if (count != 0)
        job->ids[job->request.dpus++] = dpu->handle.id;
    return kOk;
}

static DpuStatus gatherAndExchange(Job* job) {
    DpuStatus status = kOk;
    job->request.dpus = 0;
    FOR_EACH_DPU(at, &job->set) {
        status = status != kOk ? status : gatherFor(job, at.current.dpu);
    }
    return status != kOk ? status : exchange(job);
}

static DpuStatus gather(DpuSet set, int way, Target target, const BlockFinder* blocks, int flags) {
    DpuStatus status = checkCopy(set, way, target);
    if (status != kOk)
        return status;
    if (set.kind == kSetOfOneDpu)
        return refuse(target.function, kInternal, "a scatter-gather copy on a single DPU; make it on a set of ranks");
    if (!allocationOf(set)->profile.gathers)
        return refuse(target.function, kGatherIsOff,
                      "a scatter-gather copy; allocate the DPUs with the profile sgXferEnable=true");
    Job* job = newCopy(way == kToDpu ? kCopyTo : kCopyFrom, set, target, flags);
    job->request.flags |= kGathers;
    job->run = gatherAndExchange;
    job->flags = flags;
    job->blocks = (BlockFinder){blocks->find, blocks->context, sdkOfHost() < 20232 ? 0 : blocks->contextSize};
    if ((flags & kCopyLater) == 0)
        return runInTurn(job);
    status = announce(job, NULL);
    for (uint32_t index = 0; index < countRanks(set) && status == kOk; ++index) {
        Job* part = newPart(job, index);
        part->blocks = job->blocks;
        if (job->blocks.contextSize != 0)
            part->blocks.context = part->contextCopy =
                memcpy(resized(NULL, blocks->contextSize), blocks->context, blocks->contextSize);
        if (way == kFromDpu) // Nothing is known of the bytes that it will write.
            lendAnything(part);
        runLater(part);
    }
    freeJob(job);
    return status;
}

DpuStatus dpu_push_sg_xfer(DpuSet set, int way, const char* name, uint32_t offset, size_t size, BlockFinder* blocks,
                           int flags) {
    return gather(set, way, (Target){__func__, name, {0}, offset, size}, blocks, flags);
}

DpuStatus dpu_push_sg_xfer_symbol(DpuSet set, int way, DpuSymbol symbol, uint32_t offset, size_t size,
                                  BlockFinder* blocks, int flags) {
    return gather(set, way, (Target){__func__, NULL, symbol, offset, size}, blocks, flags);
}
