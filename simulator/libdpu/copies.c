// Copies between the host and its DPUs. dpucheck judges their places and sizes.

#include "library.h"

#include <string.h>

/// The DPUs' side: a name, or else a symbol.
typedef struct {
    const char* name;
    DpuSymbol symbol;
    uint32_t offset;
    size_t size;
} Target;

static Job* newCopy(enum Call call, DpuSet set, Target target) {
    Job* job = newJob(call, set, target.name);
    job->request.flags = target.name ? 0 : kBySymbol;
    job->request.symbolAddress = target.symbol.address;
    job->request.symbolSize = target.symbol.size;
    job->request.offset = target.offset;
    job->request.size = target.size;
    return job;
}

static void addPiece(Job* job, const void* bytes, size_t size) {
    if ((job->pieceCount & (job->pieceCount + 1)) == 0)
        job->pieces = resized(job->pieces, (2 * job->pieceCount + 1) * sizeof *job->pieces);
    job->pieces[job->pieceCount++] = (Piece){(char*)bytes, size};
}

static bool isOnOwnStack(const void* bytes) {
    enum { kUsualStackBytes = 8 << 20 };
    return (uintptr_t)bytes - (uintptr_t)__builtin_frame_address(0) < kUsualStackBytes;
}

static DpuStatus submit(Job* job, int flags) {
    job->outlivesMain = job->run == exchange;
    for (size_t index = 0; index < job->pieceCount && job->request.call != kCopyFrom; ++index)
        job->outlivesMain &= !isOnOwnStack(job->pieces[index].bytes);
    if ((flags & kCopyWhileRunning) != 0)
        job->request.flags |= kAtOnce;
    return (flags & kCopyLater) != 0 ? runLater(job, &allocationOf(job->set)->jobs) : runInTurn(job);
}

static DpuStatus copyOnce(enum Call call, DpuSet set, Target target, const void* bytes, int flags) {
    if (!isValid(set))
        return refuseSet();
    if (call == kCopyFrom && set.kind != kSetOfOneDpu)
        return refuse(kInvalidSet, "a copy from a set of ranks; copy from each DPU, as in DPU_FOREACH");
    if (!bytes && target.size != 0)
        return refuse(kBadDirection, "a copy whose buffer in the host is NULL");
    Job* job = newCopy(call, set, target);
    addPiece(job, bytes, target.size);
    return submit(job, flags);
}

DpuStatus dpu_copy_to(DpuSet set, const char* name, uint32_t offset, const void* from, size_t size) {
    return dpu_broadcast_to(set, name, offset, from, size, 0);
}

DpuStatus dpu_copy_to_symbol(DpuSet set, DpuSymbol symbol, uint32_t offset, const void* from, size_t size) {
    return dpu_broadcast_to_symbol(set, symbol, offset, from, size, 0);
}

DpuStatus dpu_copy_from(DpuSet set, const char* name, uint32_t offset, void* to, size_t size) {
    return copyOnce(kCopyFrom, set, (Target){name, {0}, offset, size}, to, 0);
}

DpuStatus dpu_copy_from_symbol(DpuSet set, DpuSymbol symbol, uint32_t offset, void* to, size_t size) {
    return copyOnce(kCopyFrom, set, (Target){NULL, symbol, offset, size}, to, 0);
}

DpuStatus dpu_broadcast_to(DpuSet set, const char* name, uint32_t offset, const void* from, size_t size, int flags) {
    return copyOnce(kBroadcast, set, (Target){name, {0}, offset, size}, from, flags);
}

DpuStatus dpu_broadcast_to_symbol(DpuSet set, DpuSymbol symbol, uint32_t offset, const void* from, size_t size,
                                  int flags) {
    return copyOnce(kBroadcast, set, (Target){NULL, symbol, offset, size}, from, flags);
}

static void** bufferOf(DpuCursor at) {
    return &at.current.dpu->buffers[isInCallback() ? 1 : 0];
}

DpuStatus dpu_prepare_xfer(DpuSet set, void* buffer) {
    if (!isValid(set))
        return refuseSet();
    FOR_EACH_DPU(at, &set) {
        if (buffer && *bufferOf(at) && sdkOfHost() < kFirstSdkWithQueues)
            return refuse(kAlreadyPrepared, "a second buffer for one DPU before a push");
        *bufferOf(at) = buffer;
    }
    return kOk;
}

static DpuStatus checkPush(DpuSet set, int way) {
    if (!isValid(set))
        return refuseSet();
    if (way != kToDpu && way != kFromDpu)
        return refuse(kBadDirection, "a push that is neither DPU_XFER_TO_DPU nor DPU_XFER_FROM_DPU");
    return kOk;
}

static DpuStatus push(DpuSet set, int way, Target target, int flags) {
    const DpuStatus status = checkPush(set, way);
    if (status != kOk)
        return status;
    Job* job = newCopy(way == kToDpu ? kCopyTo : kCopyFrom, set, target);
    job->request.dpus = 0;
    FOR_EACH_DPU(at, &set) {
        if (!*bufferOf(at))
            continue;
        job->ids[job->request.dpus++] = at.current.dpu->handle.id;
        addPiece(job, *bufferOf(at), target.size);
        if ((flags & kCopyKeepsBuffers) == 0)
            *bufferOf(at) = NULL;
    }
    return submit(job, flags);
}

DpuStatus dpu_push_xfer(DpuSet set, int way, const char* name, uint32_t offset, size_t size, int flags) {
    return push(set, way, (Target){name, {0}, offset, size}, flags);
}

DpuStatus dpu_push_xfer_symbol(DpuSet set, int way, DpuSymbol symbol, uint32_t offset, size_t size, int flags) {
    return push(set, way, (Target){NULL, symbol, offset, size}, flags);
}

static DpuStatus gatherAndExchange(Job* job) {
    for (uint32_t dpu = 0; dpu < job->request.dpus; ++dpu) {
        size_t size = 0;
        Block block = {0};
        for (uint32_t index = 0; size <= job->request.size && job->blocks.find(&block, dpu, index, job->blocks.context);
             ++index) {
            addPiece(job, block.bytes, block.size);
            size += block.size;
        }
        if (size > job->request.size || (size < job->request.size && (job->flags & kGatherAnyLength) == 0))
            return refuseJob(job, kGatherMismatch, "a scatter-gather copy whose blocks do not add up to its length");
        addPiece(job, NULL, job->request.size - size);
    }
    return exchange(job);
}

static DpuStatus gather(DpuSet set, int way, Target target, const BlockFinder* blocks, int flags) {
    const DpuStatus status = checkPush(set, way);
    if (status != kOk)
        return status;
    if (!allocationOf(set)->gathers)
        return refuse(kGatherIsOff, "a scatter-gather copy; allocate the DPUs with the profile sgXferEnable=true");
    Job* job = newCopy(way == kToDpu ? kCopyTo : kCopyFrom, set, target);
    job->request.flags |= kGathers;
    job->run = gatherAndExchange;
    job->flags = flags;
    job->blocks = (BlockFinder){blocks->find, blocks->context, sdkOfHost() < 20232 ? 0 : blocks->contextSize};
    if ((flags & kCopyLater) != 0 && job->blocks.contextSize != 0)
        job->blocks.context = job->contextCopy =
            memcpy(resized(NULL, blocks->contextSize), blocks->context, blocks->contextSize);
    return submit(job, flags & kCopyLater);
}

DpuStatus dpu_push_sg_xfer(DpuSet set, int way, const char* name, uint32_t offset, size_t size, BlockFinder* blocks,
                           int flags) {
    return gather(set, way, (Target){name, {0}, offset, size}, blocks, flags);
}

DpuStatus dpu_push_sg_xfer_symbol(DpuSet set, int way, DpuSymbol symbol, uint32_t offset, size_t size,
                                  BlockFinder* blocks, int flags) {
    return gather(set, way, (Target){NULL, symbol, offset, size}, blocks, flags);
}
