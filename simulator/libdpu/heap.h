// The blocks of the host's heap, as far as they are known.

#pragma once

#include "library.h"

typedef struct {
    char* start; ///< NULL for no block.
    size_t size; ///< That was asked for.
    bool isFreed, isLent;
    const Stack *allocation, *release;
} HeapBlock;

// blocks.c. Small blocks may be forgotten at any time.
/// Adds it, or replaces the one with that start.
void putBlock(HeapBlock block);
/// `isLarge` is whether it may have more than kSmallBytes.
HeapBlock blockAt(const void* start, bool isLarge);
HeapBlock blockAround(const void* bytes);
void removeBlock(HeapBlock block);
/// Returns whether the bytes are in a known block.
bool markAsLent(const void* bytes);
enum { kSmallBytes = 1024 };

// heap.c
/// Whether the host's allocations pass through this library.
bool isHeapFollowed(void);
