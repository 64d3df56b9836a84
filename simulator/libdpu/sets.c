// Allocating DPUs, and walking sets of them.

#include "library.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool isValid(DpuSet set) {
    return set.kind == kSetOfOneDpu ? set.dpu != NULL : set.kind == kSetOfRanks && set.rankCount != 0 && set.ranks;
}

uint32_t countDpus(DpuSet set) {
    uint32_t count = set.kind == kSetOfOneDpu ? 1 : 0;
    for (uint32_t index = 0; set.kind == kSetOfRanks && index < set.rankCount; ++index)
        count += set.ranks[index]->dpuCount;
    return count;
}

Allocation* allocationOf(DpuSet set) {
    return (set.kind == kSetOfOneDpu ? set.dpu->rank : set.ranks[0])->allocation;
}

static bool enablesGathering(const char* profile) {
    return profile && strstr(profile, "sgXferEnable=true");
}

/// All is one block, which starts with the allocation.
static Allocation* newAllocation(const struct DpuHandle* handles, size_t count) {
    const size_t bytes = sizeof(Allocation) + count * (sizeof(Dpu) + sizeof(Rank) + sizeof(Rank*));
    Allocation* allocation = memset(resized(NULL, bytes), 0, bytes);
    Dpu* dpus = (Dpu*)(allocation + 1);
    Rank *ranks = (Rank*)(dpus + count), *rank = ranks;
    allocation->ranks = (Rank**)(ranks + count);
    allocation->process = getpid();
    for (size_t index = 0; index < count; ++index) {
        if (handles[index].member == 0) {
            rank = allocation->ranks[allocation->rankCount] = &ranks[allocation->rankCount];
            *rank = (Rank){allocation, 0, &dpus[index]};
            ++allocation->rankCount;
        }
        dpus[index] = (Dpu){.handle = handles[index], .rank = rank};
        ++rank->dpuCount;
    }
    return allocation;
}

static DpuStatus allocate(enum Call call, uint32_t count, const char* profile, DpuSet* set) {
    Piece handles = {0};
    Job* job = newJob(call, (DpuSet){0}, profile);
    job->request.size = count;
    job->text = &handles;
    const DpuStatus status = runNow(job);
    if (status == kOk) {
        Allocation* allocation = newAllocation((void*)handles.bytes, handles.size / sizeof(struct DpuHandle));
        __atomic_add_fetch(&ownProcess()->allocations, 1, __ATOMIC_RELAXED);
        allocation->gathers = enablesGathering(profile) || enablesGathering(getenv("UPMEM_PROFILE"));
        *set = (DpuSet){.kind = kSetOfRanks, .rankCount = allocation->rankCount, .ranks = allocation->ranks};
    }
    free(handles.bytes);
    return status;
}

DpuStatus dpu_alloc(uint32_t count, const char* profile, DpuSet* set) {
    return allocate(kAllocate, count, profile, set);
}

DpuStatus dpu_alloc_ranks(uint32_t count, const char* profile, DpuSet* set) {
    return allocate(kAllocateRanks, count, profile, set);
}

DpuStatus dpu_free(DpuSet set) {
    if (!isValid(set) || set.kind != kSetOfRanks || set.ranks != allocationOf(set)->ranks ||
        set.rankCount != allocationOf(set)->rankCount)
        return refuse(kInvalidSet, "dpu_free of a set that is not as an allocation returned it");
    Allocation* allocation = allocationOf(set);
    if (allocation->process != getpid())
        return kOk; // They are still the parent's.
    drain(&allocation->jobs);
    drain(&allocation->asides);
    // The block stays, so that a later use of the set is refused in words.
    const DpuStatus status = runNow(newJob(kFree, set, NULL));
    if (status == kOk)
        __atomic_sub_fetch(&ownProcess()->allocations, 1, __ATOMIC_RELAXED);
    return status;
}

DpuStatus dpu_get_nr_ranks(DpuSet set, uint32_t* count) {
    if (!isValid(set))
        return refuseSet();
    *count = set.kind == kSetOfRanks ? set.rankCount : 1;
    return kOk;
}

DpuStatus dpu_get_nr_dpus(DpuSet set, uint32_t* count) {
    if (!isValid(set))
        return refuseSet();
    *count = countDpus(set);
    return kOk;
}

static RankCursor rankAt(const DpuSet* set, uint32_t index) {
    RankCursor cursor = {.set = set, .count = index};
    cursor.hasCurrent = set->kind == kSetOfRanks ? index < set->rankCount : index == 0;
    if (cursor.hasCurrent)
        cursor.current = dpu_set_from_rank(set->kind == kSetOfRanks ? &set->ranks[index] : &set->dpu->rank);
    return cursor;
}

RankCursor dpu_set_rank_iterator_from(DpuSet* set) {
    return rankAt(set, 0);
}

void dpu_set_rank_iterator_next(RankCursor* cursor) {
    const DpuSet last = cursor->current;
    *cursor = rankAt(cursor->set, cursor->count + 1);
    if (!cursor->hasCurrent)
        cursor->current = last;
}

DpuCursor dpu_set_dpu_iterator_from(DpuSet* set) {
    DpuCursor cursor = {.rank = rankAt(set, 0)};
    cursor.hasCurrent = cursor.rank.hasCurrent;
    if (cursor.hasCurrent)
        cursor.current = set->kind == kSetOfOneDpu ? *set : dpu_set_from_dpu(set->ranks[0]->dpus);
    return cursor;
}

/// After the last, `current` stays: hosts go on using their loop variable.
void dpu_set_dpu_iterator_next(DpuCursor* cursor) {
    ++cursor->count;
    if (cursor->rank.set->kind == kSetOfOneDpu || ++cursor->index == cursor->rank.current.ranks[0]->dpuCount) {
        cursor->index = 0;
        dpu_set_rank_iterator_next(&cursor->rank);
    }
    cursor->hasCurrent = cursor->rank.hasCurrent;
    if (cursor->hasCurrent)
        cursor->current = dpu_set_from_dpu(&cursor->rank.current.ranks[0]->dpus[cursor->index]);
}

Dpu* dpu_from_set(DpuSet set) {
    return set.kind == kSetOfOneDpu ? set.dpu : NULL;
}

Rank* dpu_rank_from_set(DpuSet set) {
    return set.kind == kSetOfRanks && set.rankCount == 1 ? set.ranks[0] : NULL;
}

DpuSet dpu_set_from_dpu(Dpu* dpu) {
    return (DpuSet){.kind = kSetOfOneDpu, .dpu = dpu};
}

DpuSet dpu_set_from_rank(Rank** rank) {
    return (DpuSet){.kind = kSetOfRanks, .rankCount = 1, .ranks = rank};
}

Rank* dpu_get_rank(Dpu* dpu) {
    return dpu->rank;
}

uint32_t dpu_get_id(Dpu* dpu) {
    return (uint32_t)dpu->handle.rank << 16 | dpu->handle.member;
}

uint32_t dpu_get_rank_id(Rank* rank) {
    return rank->dpus->handle.rank;
}
