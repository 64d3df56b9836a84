// Finds the block that an address lies in. Small blocks are many, so they have a table that takes no lock and forgets
// one when another needs its place. Large ones are in a tree.

#include "heap.h"

void* __libc_malloc(size_t size); // NOLINT(bugprone-reserved-identifier)
void __libc_free(void* block);    // NOLINT(bugprone-reserved-identifier)

enum { kGranule = 16, kSlots = 1 << 19, kFreedBit = 1, kLentBit = 2, kSizeShift = 2, kStartShift = 16 };

/// `facts` is one word, so that it is never seen half written. The stacks may be, which costs only a wrong note.
static struct {
    uint64_t facts;
    const Stack *allocation, *release;
} slots[kSlots];

typedef struct Node {
    struct Node* children[2];
    HeapBlock block;
} Node;

static pthread_mutex_t treeMutex = PTHREAD_MUTEX_INITIALIZER;
static Node* root;

static void lockTree(void) {
    pthread_mutex_lock(&treeMutex);
}

static void unlockTree(void) {
    pthread_mutex_unlock(&treeMutex);
}

__attribute__((constructor)) static void keepTreeWholeInForks(void) {
    pthread_atfork(lockTree, unlockTree, unlockTree);
}

/// The tree is a treap: a parent outweighs its children.
static uint64_t weightOf(const Node* node) {
    const uint64_t mixed = (uintptr_t)node->block.start * 0x9e3779b97f4a7c15;
    return (mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15;
}

static Node* inserted(Node* top, Node* node) {
    if (!top)
        return node;
    const int side = node->block.start > top->block.start;
    Node* child = top->children[side] = inserted(top->children[side], node);
    if (weightOf(child) <= weightOf(top))
        return top;
    top->children[side] = child->children[!side];
    child->children[!side] = top;
    return child;
}

static Node* joined(Node* low, Node* high) {
    if (!low || !high)
        return low ? low : high;
    const int side = weightOf(low) > weightOf(high);
    Node* top = side ? low : high;
    top->children[side] = side ? joined(low->children[1], high) : joined(low, high->children[0]);
    return top;
}

static Node** linkTo(const char* start) {
    Node** link = &root;
    while (*link && (*link)->block.start != start)
        link = &(*link)->children[start > (*link)->block.start];
    return link;
}

static size_t slotOf(uintptr_t start) {
    return start / kGranule % kSlots;
}

static HeapBlock smallBlockAt(uintptr_t start) {
    const size_t slot = slotOf(start);
    const uint64_t facts = __atomic_load_n(&slots[slot].facts, __ATOMIC_RELAXED);
    if (facts >> kStartShift != start / kGranule || start % kGranule != 0)
        return (HeapBlock){0};
    return (HeapBlock){(char*)start,
                       (uint16_t)facts >> kSizeShift,
                       (facts & kFreedBit) != 0,
                       (facts & kLentBit) != 0,
                       __atomic_load_n(&slots[slot].allocation, __ATOMIC_RELAXED),
                       __atomic_load_n(&slots[slot].release, __ATOMIC_RELAXED)};
}

void putBlock(HeapBlock block) {
    if (block.size <= kSmallBytes) {
        const size_t slot = slotOf((uintptr_t)block.start);
        const uint64_t facts = (uintptr_t)block.start / kGranule << kStartShift | block.size << kSizeShift |
                               (block.isFreed ? kFreedBit : 0) | (block.isLent ? kLentBit : 0);
        __atomic_store_n(&slots[slot].allocation, block.allocation, __ATOMIC_RELAXED);
        __atomic_store_n(&slots[slot].release, block.release, __ATOMIC_RELAXED);
        __atomic_store_n(&slots[slot].facts, facts, __ATOMIC_RELAXED);
        return;
    }
    lockTree();
    Node* node = *linkTo(block.start);
    if (node) {
        node->block = block;
    } else if ((node = __libc_malloc(sizeof *node)) != NULL) {
        *node = (Node){.block = block};
        root = inserted(root, node);
    }
    unlockTree();
}

HeapBlock blockAt(const void* start, bool isLarge) {
    HeapBlock block = smallBlockAt((uintptr_t)start);
    if (block.start || !isLarge)
        return block;
    lockTree();
    const Node* node = *linkTo(start);
    block = node ? node->block : block;
    unlockTree();
    return block;
}

void removeBlock(HeapBlock block) {
    if (block.size <= kSmallBytes) {
        if (smallBlockAt((uintptr_t)block.start).start)
            __atomic_store_n(&slots[slotOf((uintptr_t)block.start)].facts, 0, __ATOMIC_RELAXED);
        return;
    }
    lockTree();
    Node** link = linkTo(block.start);
    Node* node = *link;
    if (node)
        *link = joined(node->children[0], node->children[1]);
    unlockTree();
    __libc_free(node);
}

HeapBlock blockAround(const void* bytes) {
    HeapBlock block = {0};
    if (!isHeapFollowed())
        return block;
    lockTree();
    for (const Node* node = root; node; node = node->children[(const char*)bytes >= node->block.start])
        if ((const char*)bytes >= node->block.start)
            block = node->block;
    unlockTree();
    const uintptr_t address = (uintptr_t)bytes, nearest = address - address % kGranule;
    // No two blocks touch, so the address just past one still belongs to it.
    if (block.start && address - (uintptr_t)block.start <= block.size)
        return block;
    for (uintptr_t back = 0; back <= kSmallBytes && back < nearest; back += kGranule) {
        block = smallBlockAt(nearest - back);
        if (block.start)
            return address - (uintptr_t)block.start <= block.size ? block : (HeapBlock){0};
    }
    return (HeapBlock){0};
}

bool markAsLent(const void* bytes) {
    HeapBlock block = blockAround(bytes);
    if (block.start && !block.isLent && !block.isFreed) {
        block.isLent = true;
        putBlock(block);
    }
    return block.start != NULL;
}
