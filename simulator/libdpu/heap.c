// Stands in for the C library's allocator in a host that links libdpu, to learn the extent of its buffers. A freed
// block is held back for a while, so that a copy which still uses it is known for that, and does no harm.

#include "heap.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <link.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))
#define CALLER __builtin_return_address(0)

void* __libc_malloc(size_t size); // NOLINT(bugprone-reserved-identifier)

static struct {
    void* (*malloc)(size_t);
    void* (*calloc)(size_t, size_t);
    void* (*realloc)(void*, size_t);
    void* (*memalign)(size_t, size_t);
    void* (*aligned_alloc)(size_t, size_t);
    int (*posix_memalign)(void**, size_t, size_t);
    void (*free)(void*);
} next;

static bool isFollowed, isProbing, hasSeenMalloc, hasSeenFree;
/// The code of the program and of C++'s `new`. From any other, unwinding might need a lock that the caller holds.
static struct { uintptr_t begin, size; } ownCode[2];

/// Returns false while the lookup itself allocates, which an old `dlsym` does and survives the failure of.
static bool hasNext(void) {
    static bool isLookingUp;
    if (next.free || isLookingUp)
        return next.free != NULL;
    isLookingUp = true;
#define LOOK_UP(name) next.name = (__typeof__(next.name))dlsym(RTLD_NEXT, #name)
    LOOK_UP(malloc);
    LOOK_UP(calloc);
    LOOK_UP(realloc);
    LOOK_UP(memalign);
    LOOK_UP(aligned_alloc);
    LOOK_UP(posix_memalign);
    LOOK_UP(free);
    return true;
}

static int noteOwnCode(struct dl_phdr_info* object, size_t size, void* isFirst) {
    (void)size;
    const bool isProgram = *(bool*)isFirst;
    *(bool*)isFirst = false;
    if (!isProgram && !strstr(object->dlpi_name, "/libstdc++.") && !strstr(object->dlpi_name, "/libc++abi."))
        return 0;
    for (const ElfW(Phdr)* segment = object->dlpi_phdr; segment != object->dlpi_phdr + object->dlpi_phnum; ++segment) {
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X) != 0) {
            ownCode[!isProgram].begin = object->dlpi_addr + segment->p_vaddr;
            ownCode[!isProgram].size = segment->p_memsz;
        }
    }
    return 0;
}

/// Another allocator may come before this one or after it, and has further ways to free a block.
__attribute__((constructor)) static void startFollowing(void) {
    void* (*volatile allocate)(size_t) = malloc;
    void (*volatile release)(void*) = free;
    isProbing = true;
    release(allocate(1));
    isProbing = false;
    if (!hasSeenMalloc || !hasSeenFree || next.malloc != __libc_malloc)
        return;
    bool isFirst = true;
    dl_iterate_phdr(noteOwnCode, &isFirst);
    void* frame = NULL;
    backtrace(&frame, 1); // Its first call loads a library.
    isFollowed = true;
}

bool isHeapFollowed(void) {
    return isFollowed;
}

/// Unwinding takes microseconds, so a host that allocates a lot gets only the caller for most of its blocks.
static const Stack* placeOf(void* caller, size_t size) {
    enum { kLargeBytes = 1 << 16, kUnwindings = 2000 };
    static int unwindings[2];
    int* count = &unwindings[size >= kLargeBytes];
    const bool isOwn = (uintptr_t)caller - ownCode[0].begin < ownCode[0].size ||
                       (uintptr_t)caller - ownCode[1].begin < ownCode[1].size;
    if (!isOwn || __atomic_load_n(count, __ATOMIC_RELAXED) >= kUnwindings)
        return keptCaller(caller);
    __atomic_add_fetch(count, 1, __ATOMIC_RELAXED);
    Stack stack = {0};
    stack.count = backtrace(stack.frames, kMostCallers);
    return keptStack(&stack);
}

static void* follow(void* start, size_t size, void* caller) {
    if (start && isFollowed)
        putBlock((HeapBlock){start, size, .allocation = placeOf(caller, size)});
    return start;
}

static HeapBlock knownBlock(void* start) {
    return start && isFollowed ? blockAt(start, malloc_usable_size(start) > kSmallBytes) : (HeapBlock){0};
}

static void reallyFree(void* start) {
    const HeapBlock block = knownBlock(start);
    if (block.start)
        removeBlock(block);
    next.free(start);
}

/// Larger blocks stay for fewer turns, and give up their pages meanwhile.
static void holdBack(HeapBlock block) {
    enum { kHeld = 256, kHeldLarge = 4, kLargeBytes = 1 << 18, kLargestBytes = 1 << 26 };
    static void* held[kHeld + kHeldLarge];
    static unsigned turns[2];
    if (block.size > kLargestBytes) {
        reallyFree(block.start);
        return;
    }
    putBlock(block);
    const bool isLarge = block.size >= kLargeBytes;
    if (isLarge) {
        const size_t page = getpagesize(), skipped = page - (uintptr_t)block.start % page;
        madvise(block.start + skipped, (block.size - skipped) / page * page, MADV_FREE);
    }
    // Threads may lose each other's turns, which only shortens a stay.
    const unsigned turn = __atomic_load_n(&turns[isLarge], __ATOMIC_RELAXED);
    __atomic_store_n(&turns[isLarge], turn + 1, __ATOMIC_RELAXED);
    reallyFree(
        __atomic_exchange_n(&held[isLarge ? kHeld + turn % kHeldLarge : turn % kHeld], block.start, __ATOMIC_ACQ_REL));
}

static void release(void* start, void* caller) {
    HeapBlock block = knownBlock(start);
    if (!block.start) {
        next.free(start);
        return;
    }
    if (block.isFreed) { // The C library would have noticed.
        fputs("free(): double free detected\n", stderr);
        abort();
    }
    const int error = errno;
    block.release = placeOf(caller, block.size);
    block.isFreed = true;
    if (block.isLent && isLent(block.start, block.size, block.release))
        putBlock(block); // It is never given back, since the copy is still to come.
    else
        holdBack(block);
    errno = error;
}

EXPORTED void* malloc(size_t size) {
    if (isProbing)
        hasSeenMalloc = true;
    return hasNext() ? follow(next.malloc(size), size, CALLER) : NULL;
}

EXPORTED void* calloc(size_t count, size_t size) {
    return hasNext() ? follow(next.calloc(count, size), count * size, CALLER) : NULL;
}

EXPORTED void* memalign(size_t alignment, size_t size) {
    return hasNext() ? follow(next.memalign(alignment, size), size, CALLER) : NULL;
}

EXPORTED void* aligned_alloc(size_t alignment, size_t size) {
    return hasNext() ? follow(next.aligned_alloc(alignment, size), size, CALLER) : NULL;
}

EXPORTED int posix_memalign(void** start, size_t alignment, size_t size) {
    const int error = hasNext() ? next.posix_memalign(start, alignment, size) : ENOMEM;
    if (error == 0)
        follow(*start, size, CALLER);
    return error;
}

EXPORTED void* realloc(void* start, size_t size) {
    if (!hasNext())
        return NULL;
    const HeapBlock old = knownBlock(start);
    if (old.isLent && size > old.size) { // It may move, so it is treated as if it did.
        void* moved = follow(next.malloc(size), size, CALLER);
        if (moved) {
            memcpy(moved, start, old.size);
            release(start, CALLER);
        }
        return moved;
    }
    if (old.start)
        removeBlock(old);
    void* resizedBlock = next.realloc(start, size);
    if (!resizedBlock && size != 0 && old.start)
        putBlock(old);
    return follow(resizedBlock, size, CALLER);
}

EXPORTED void free(void* start) {
    if (isProbing)
        hasSeenFree = true;
    if (start && hasNext())
        release(start, CALLER);
}
