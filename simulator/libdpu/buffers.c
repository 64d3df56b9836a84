// Tells dpucheck of the buffers that may be too small for their copies, and keeps a copy within its heap block.

#include "heap.h"

#include <malloc.h>
#include <string.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier): AddressSanitizer's, which has the heap in place of this library.
__attribute__((weak)) void* __asan_region_is_poisoned(void* bytes, size_t size);

static void appendBuffer(Piece* to, struct Buffer buffer, const void* bytes, const Stack* first, const Stack* second) {
    const size_t start = to->size;
    append(to, &buffer, sizeof buffer);
    buffer.callerBytes[0] = buffer.kind == kStaticBuffer ? appendAddress(to, bytes) : appendCallers(to, first);
    buffer.callerBytes[1] = appendCallers(to, second);
    memcpy(to->bytes + start, &buffer, sizeof buffer);
}

static struct Buffer inBlock(HeapBlock block, const char* bytes) {
    if (!block.start)
        return (struct Buffer){.kind = kStaticBuffer};
    return (struct Buffer){
        .kind = block.isFreed ? kFreedBuffer : kHeapBuffer, .offset = bytes - block.start, .blockSize = block.size};
}

/// The shares of the last DPUs may all lie past the block that the first ones are in.
static HeapBlock blockOfPiece(const Job* job, const char* bytes) {
    const Piece* before = job->pieceCount != 0 ? &job->pieces[job->pieceCount - 1] : NULL;
    const bool goesOn = before && job->overrunBlock && before->bytes + before->size == bytes;
    return blockAround(goesOn ? job->overrunBlock : bytes);
}

void addPiece(Job* job, uint32_t dpu, size_t at, const void* bytes, size_t size) {
    enum { kMostBufferBytes = 1 << 22 };
    const HeapBlock block = bytes ? blockOfPiece(job, bytes) : (HeapBlock){0};
    struct Buffer buffer = inBlock(block, bytes);
    const char* poisoned = bytes && __asan_region_is_poisoned ? __asan_region_is_poisoned((void*)bytes, size) : NULL;
    size_t room = size;
    if (poisoned) {
        room = poisoned - (const char*)bytes;
        buffer = (struct Buffer){.kind = kUnknownBuffer, .blockSize = room};
    }
    const bool overruns = block.start && buffer.offset + size > block.size;
    if (overruns) {
        const size_t usable = malloc_usable_size(block.start);
        room = usable < buffer.offset ? 0 : usable - buffer.offset < size ? usable - buffer.offset : size;
    }
    job->overrunBlock = overruns ? block.start : NULL;
    buffer.dpu = dpu;
    buffer.at = at;
    buffer.length = size;
    const size_t before = job->buffers.size;
    if (bytes && size != 0 && (overruns || buffer.kind != kHeapBuffer) && before < kMostBufferBytes)
        appendBuffer(&job->buffers, buffer, bytes, block.allocation, block.release);
    if (buffer.kind == kStaticBuffer && job->buffers.size == before + sizeof buffer) // It is in no file.
        job->buffers.size = before;
    if ((job->pieceCount & (job->pieceCount + 1)) == 0)
        job->pieces = resized(job->pieces, (2 * job->pieceCount + 1) * sizeof *job->pieces);
    job->pieces[job->pieceCount++] = (Piece){(char*)bytes, size, room};
}

void notice(enum Mishap mishap, const Stack* place, const void* bytes, const Stack* other) {
    const HeapBlock block = blockAround(bytes);
    Job* job = newInnerJob(kNotice, (DpuSet){0});
    job->request.offset = mishap;
    job->stack = *place;
    appendBuffer(&job->buffers, inBlock(block, bytes), bytes, block.allocation, other);
    runNow(job);
}
