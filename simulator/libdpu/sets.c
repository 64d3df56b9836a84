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

uint32_t countRanks(DpuSet set) {
    return set.kind == kSetOfOneDpu ? 1 : set.rankCount;
}

Rank* rankAt(DpuSet set, uint32_t index) {
    return set.kind == kSetOfOneDpu ? set.dpu->rank : set.ranks[index];
}

/// A set of the host's may point at a variable of its own, which a queued job can outlive.
DpuSet partAt(DpuSet set, uint32_t index) {
    if (set.kind == kSetOfOneDpu)
        return set;
    Rank** all = set.ranks[index]->allocation->ranks;
    return dpu_set_from_rank(all + (set.ranks[index] - all[0]));
}

Allocation* allocationOf(DpuSet set) {
    return rankAt(set, 0)->allocation;
}

/// None is ever freed, so that a later use of its set is refused in words.
static Allocation* allocations;

static void forgetAllPrepared(void) {
    for (Allocation* one = __atomic_load_n(&allocations, __ATOMIC_ACQUIRE); one; one = one->earlier)
        if (one->process == getpid())
            forgetPrepared(one, false);
}

static void enlist(Allocation* allocation) {
    Allocation* earlier = __atomic_load_n(&allocations, __ATOMIC_RELAXED);
    do
        allocation->earlier = earlier;
    while (!__atomic_compare_exchange_n(&allocations, &earlier, allocation, true, __ATOMIC_RELEASE, __ATOMIC_RELAXED));
    if (!earlier)
        atexit(forgetAllPrepared);
}

/// All is one block, which starts with the allocation.
static Allocation* newAllocation(const struct DpuHandle* handles, size_t count) {
    size_t rankCount = 0;
    for (size_t index = 0; index < count; ++index)
        rankCount += handles[index].member == 0 ? 1 : 0;
    const size_t bytes = sizeof(Allocation) + count * sizeof(Dpu) + rankCount * (sizeof(Rank) + sizeof(Rank*));
    Allocation* allocation = memset(resized(NULL, bytes), 0, bytes);
    Dpu* dpus = (Dpu*)(allocation + 1);
    Rank *ranks = (Rank*)(dpus + count), *rank = ranks;
    allocation->ranks = (Rank**)(ranks + rankCount);
    allocation->dpus = dpus;
    allocation->dpuCount = count;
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

static DpuStatus allocate(const char* function, enum Call call, uint32_t count, const char* text, DpuSet* set) {
    Profile profile;
    const char* mistake = readProfile(text, &profile);
    if (mistake)
        return refuse(function, kBadProfile, mistake);
    Piece handles = {0};
    Job* job = newJob(function, call, (DpuSet){0}, NULL);
    job->request.offset = profile.rankSize;
    job->request.size = count;
    job->text = &handles;
    const DpuStatus status = runNow(job);
    if (status == kOk) {
        Allocation* allocation = newAllocation((void*)handles.bytes, handles.size / sizeof(struct DpuHandle));
        __atomic_add_fetch(&ownProcess()->allocations, 1, __ATOMIC_RELAXED);
        allocation->profile = profile;
        enlist(allocation);
        *set = (DpuSet){.kind = kSetOfRanks, .rankCount = allocation->rankCount, .ranks = allocation->ranks};
    }
    free(handles.bytes);
    return status;
}

DpuStatus dpu_alloc(uint32_t count, const char* profile, DpuSet* set) {
    return allocate(__func__, kAllocate, count, profile, set);
}

DpuStatus dpu_alloc_ranks(uint32_t count, const char* profile, DpuSet* set) {
    return allocate(__func__, kAllocateRanks, count, profile, set);
}

DpuStatus dpu_free(DpuSet set) {
    if (!isValid(set) || set.kind != kSetOfRanks || set.ranks != allocationOf(set)->ranks ||
        set.rankCount != allocationOf(set)->rankCount)
        return refuse(__func__, kInvalidSet, "dpu_free of a set that is not as an allocation returned it");
    Allocation* allocation = allocationOf(set);
    if (allocation->process != getpid())
        return kOk; // They are still the parent's.
    Job* job = newJob(__func__, kFree, set, NULL);
    if (hasJobs(set))
        noteWait(job);
    drain(set, true);
    forgetPrepared(allocation, true);
    const DpuStatus status = runNow(job);
    if (status == kOk)
        __atomic_sub_fetch(&ownProcess()->allocations, 1, __ATOMIC_RELAXED);
    return status;
}

DpuStatus dpu_get_nr_ranks(DpuSet set, uint32_t* count) {
    if (!isValid(set))
        return refuseSet(__func__);
    *count = set.kind == kSetOfRanks ? set.rankCount : 1;
    return kOk;
}

DpuStatus dpu_get_nr_dpus(DpuSet set, uint32_t* count) {
    if (!isValid(set))
        return refuseSet(__func__);
    *count = countDpus(set);
    return kOk;
}

static RankCursor cursorAt(const DpuSet* set, uint32_t index) {
    RankCursor cursor = {.set = set, .count = index};
    cursor.hasCurrent = set->kind == kSetOfRanks ? index < set->rankCount : index == 0;
    if (cursor.hasCurrent)
        cursor.current = set->kind == kSetOfRanks ? dpu_set_from_rank(&set->ranks[index]) : *set;
    return cursor;
}

RankCursor dpu_set_rank_iterator_from(DpuSet* set) {
    return cursorAt(set, 0);
}

void dpu_set_rank_iterator_next(RankCursor* cursor) {
    const DpuSet last = cursor->current;
    *cursor = cursorAt(cursor->set, cursor->count + 1);
    if (!cursor->hasCurrent)
        cursor->current = last;
}

DpuCursor dpu_set_dpu_iterator_from(DpuSet* set) {
    DpuCursor cursor = {.rank = cursorAt(set, 0)};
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

/// A rank has 8 slices of 8 members, and its DPUs are taken from each slice in turn.
enum { kSlices = 8 };

uint8_t dpu_get_slice_id(Dpu* dpu) {
    return dpu->handle.member % kSlices;
}

uint8_t dpu_get_member_id(Dpu* dpu) {
    return dpu->handle.member / kSlices;
}

uint32_t dpu_get_id(Dpu* dpu) {
    return (uint32_t)dpu->handle.rank << 16 | dpu_get_slice_id(dpu) << 8 | dpu_get_member_id(dpu);
}

int dpu_get_rank_numa_node(Rank* rank) {
    (void)rank;
    return 0;
}

uint32_t dpu_get_rank_id(Rank* rank) {
    return rank->dpus->handle.rank;
}
