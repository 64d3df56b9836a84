// Making jobs, and refusing calls.

#include "library.h"

#include <stdlib.h>
#include <string.h>

void* resized(void* block, size_t bytes) {
    block = realloc(block, bytes + 1);
    if (!block) {
        fputs("dpucheck: the host is out of memory\n", stderr);
        abort();
    }
    return block;
}

void append(Piece* to, const void* bytes, size_t size) {
    if (!to->bytes || to->size + size > to->room) {
        to->room = 2 * (to->size + size);
        to->bytes = resized(to->bytes, to->room);
    }
    memcpy(to->bytes + to->size, bytes, size);
    to->size += size;
}

static Job* jobOn(DpuSet set, struct Request request, const char* name) {
    Job* job = resized(NULL, sizeof *job);
    *job = (Job){.run = exchange, .set = set, .request = request, .function = ""};
    job->ids = resized(NULL, countDpus(set) * sizeof *job->ids);
    job->request.dpus = 0;
    FOR_EACH_DPU(at, &set) {
        job->ids[job->request.dpus++] = at.current.dpu->handle.id;
    }
    job->request.ranks = countRanks(set);
    job->request.nameBytes = name ? strnlen(name, kMostTextBytes) : 0;
    job->name = memcpy(resized(NULL, job->request.nameBytes), name ? name : "", job->request.nameBytes);
    job->name[job->request.nameBytes] = '\0';
    return job;
}

Job* newJob(const char* function, enum Call call, DpuSet set, const char* name) {
    Job* job = jobOn(set, (struct Request){.call = call, .sdk = sdkOfHost()}, name);
    job->function = function;
    job->stack = currentStack();
    return job;
}

Job* newInnerJob(enum Call call, DpuSet set) {
    return jobOn(set, (struct Request){.call = call, .sdk = sdkOfHost(), .flags = kPart}, NULL);
}

Job* newPart(const Job* whole, uint32_t index) {
    Job* part = jobOn(partAt(whole->set, index), whole->request, whole->name);
    part->request.flags |= kPart;
    part->rank = rankAt(whole->set, index);
    part->run = whole->run;
    part->function = whole->function;
    part->stack = whole->stack;
    part->flags = whole->flags;
    part->index = index;
    return part;
}

void freeJob(Job* job) {
    free(job->ids);
    free(job->name);
    free(job->pieces);
    free(job->buffers.bytes);
    free(job->contextCopy);
    free(job);
}

DpuStatus runNow(Job* job) {
    const DpuStatus status = job->run(job);
    freeJob(job);
    return status;
}

DpuStatus announce(Job* job, struct Reply* reply) {
    struct Reply own = {0};
    Job check = *job;
    check.request.flags |= kOnlyCheck;
    check.reply = reply ? reply : &own;
    const DpuStatus status = exchange(&check);
    job->request.number = check.reply->values[0];
    job->request.ordinal = check.reply->values[2];
    return status;
}

void noteWait(const Job* job) {
    Job* note = jobOn((DpuSet){0}, (struct Request){.call = kNoteWait}, NULL);
    note->function = job->function;
    note->stack = job->stack;
    runNow(note);
}

void noteEndOfWait(void) {
    runNow(jobOn((DpuSet){0}, (struct Request){.call = kPoll}, NULL)); // Of no DPUs; and no rule sees a poll.
}

DpuStatus refuseJob(const Job* job, Status status, const char* why) {
    Job* refusal = jobOn((DpuSet){0}, (struct Request){.call = kRefuse, .offset = status}, why);
    refusal->function = job->function;
    refusal->stack = job->stack;
    runNow(refusal);
    return statusForHost(status);
}

DpuStatus refuse(const char* function, Status status, const char* why) {
    return refuseJob(&(Job){.function = function, .stack = currentStack()}, status, why);
}

DpuStatus refuseSet(const char* function) {
    return refuse(function, kInvalidSet, "a call on a set of DPUs that no allocation has filled in");
}
