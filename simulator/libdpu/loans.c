// The buffers of queued copies. A copy owns its buffers until the host can know that it has run, so they are compared
// then: the verdict does not depend on how soon the queue came to it.

#include "heap.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct Loan {
    Loan* next;
    const Rank* rank;
    uint64_t turn; ///< Read and written atomically.
    Stack stack;
    const char *low, *high;
    bool isFetch, isCompared, hasDigests, isReleased;
    size_t count;
    struct {
        const char* bytes;
        size_t size;
        uint64_t digest;
    } pieces[];
};

static pthread_mutex_t loansMutex = PTHREAD_MUTEX_INITIALIZER;
static Loan* loans;
static int callbacks, asideCallbacks;

__attribute__((constructor)) static void forgetLoans(void) {
    static bool isRegistered;
    if (!isRegistered)
        isRegistered = pthread_atfork(NULL, NULL, forgetLoans) == 0;
    pthread_mutex_init(&loansMutex, NULL);
    loans = NULL;
    callbacks = asideCallbacks = 0;
}

static bool isMapped(const char* bytes, size_t size) {
    const size_t skipped = (uintptr_t)bytes % getpagesize();
    return msync((char*)bytes - skipped, size + skipped, MS_ASYNC) == 0;
}

__attribute__((no_sanitize("thread"))) static uint64_t digestOf(const char* bytes, size_t size) {
    typedef uint32_t Word __attribute__((aligned(1), may_alias));
    enum { kLanes = 4 };
    if (!isMapped(bytes, size))
        return 0;
    uint64_t lanes[kLanes] = {1, 2, 3, 4};
    for (size_t index = 0; index < size / sizeof(Word); ++index) {
        const uint64_t mixed = (lanes[index % kLanes] ^ ((const Word*)bytes)[index]) * 0x9e3779b97f4a7c15;
        lanes[index % kLanes] = mixed ^ mixed >> 32;
    }
    return lanes[0] + 3 * lanes[1] + 5 * lanes[2] + 7 * lanes[3];
}

static void takeDigests(Loan* loan) {
    for (size_t index = 0; index < loan->count && loan->isCompared; ++index)
        loan->pieces[index].digest = digestOf(loan->pieces[index].bytes, loan->pieces[index].size);
    loan->hasDigests = true;
}

/// Returns a buffer that has changed, or NULL. The loan is not compared again.
static const char* finishComparing(Loan* loan) {
    const bool compares = loan->isCompared && loan->hasDigests && !isHostEnding();
    loan->isCompared = false;
    for (size_t index = 0; index < loan->count && compares; ++index)
        if (loan->pieces[index].digest != digestOf(loan->pieces[index].bytes, loan->pieces[index].size))
            return loan->pieces[index].bytes;
    return NULL;
}

static bool covers(const Loan* loan, const char* low, const char* high) {
    if (loan->high <= low || high <= loan->low)
        return false;
    for (size_t index = 0; index < loan->count; ++index)
        if (loan->pieces[index].bytes < high && low < loan->pieces[index].bytes + loan->pieces[index].size)
            return true;
    return loan->count == 0;
}

/// Where a fetch is one of two copies of the same bytes, a change may be the library's own.
static void enter(Job* part, Loan* loan) {
    const char* changed = NULL;
    Stack owner = {0};
    pthread_mutex_lock(&loansMutex);
    for (Loan* other = loans; other; other = other->next) {
        if ((!loan->isFetch && !other->isFetch) || !covers(other, loan->low, loan->high))
            continue;
        loan->isCompared &= !other->isFetch;
        const char* bytes = loan->isFetch ? finishComparing(other) : NULL;
        if (bytes) {
            changed = bytes;
            owner = other->stack;
        }
    }
    loan->isCompared &= asideCallbacks == 0;
    if (!loan->isFetch && callbacks == 0)
        takeDigests(loan);
    loan->next = loans;
    part->loan = loan;
    __atomic_store_n(&loans, loan, __ATOMIC_RELAXED);
    pthread_mutex_unlock(&loansMutex);
    if (changed)
        notice(kChanged, &owner, changed, NULL);
}

static Loan* newLoan(const Job* part) {
    Loan* loan = resized(NULL, sizeof *loan + part->pieceCount * sizeof loan->pieces[0]);
    *loan = (Loan){
        .rank = part->rank, .turn = UINT64_MAX, .stack = part->stack, .isFetch = part->request.call == kCopyFrom};
    return loan;
}

void lend(Job* part, bool mayCompare) {
    enum { kWordBytes = 4 };
    Loan* loan = newLoan(part);
    loan->isCompared = mayCompare;
    for (const Piece* piece = part->pieces; piece != part->pieces + part->pieceCount; ++piece) {
        // The end of a buffer of unknown extent may be padding, and so some other variable.
        const bool isExact = markAsLent(piece->bytes) || piece->size <= kWordBytes;
        loan->pieces[loan->count].bytes = piece->bytes;
        loan->pieces[loan->count++].size = piece->size - (isExact ? 0 : kWordBytes);
        loan->low = loan->low && loan->low < piece->bytes ? loan->low : piece->bytes;
        loan->high = loan->high > piece->bytes + piece->size ? loan->high : piece->bytes + piece->size;
    }
    enter(part, loan);
}

void lendAnything(Job* part) {
    Loan* loan = newLoan(part);
    loan->high = (const char*)UINTPTR_MAX;
    loan->isReleased = true;
    enter(part, loan);
}

void setTurnOfLoan(Loan* loan, uint64_t turn) {
    if (loan)
        __atomic_store_n(&loan->turn, turn, __ATOMIC_RELAXED);
}

static void takeFirstDigests(Loan* loan, bool ofFetch) {
    if (!loan || loan->isFetch != ofFetch || isHostEnding())
        return;
    pthread_mutex_lock(&loansMutex);
    if (!loan->hasDigests)
        takeDigests(loan);
    pthread_mutex_unlock(&loansMutex);
}

void beforeLoanIsUsed(Loan* loan) {
    takeFirstDigests(loan, false);
}

void afterLoanIsUsed(Loan* loan) {
    takeFirstDigests(loan, true);
}

void endLoans(const Rank* rank, uint64_t turn) {
    while (__atomic_load_n(&loans, __ATOMIC_RELAXED)) {
        pthread_mutex_lock(&loansMutex);
        Loan** link = &loans;
        while (*link && ((*link)->rank != rank || __atomic_load_n(&(*link)->turn, __ATOMIC_RELAXED) > turn))
            link = &(*link)->next;
        Loan* loan = *link;
        if (loan)
            __atomic_store_n(link, loan->next, __ATOMIC_RELAXED);
        const char* changed = loan ? finishComparing(loan) : NULL;
        pthread_mutex_unlock(&loansMutex);
        if (!loan)
            return;
        if (changed)
            notice(kChanged, &loan->stack, changed, NULL);
        free(loan);
    }
}

void countCallback(int change, bool isAside) {
    pthread_mutex_lock(&loansMutex);
    callbacks += change;
    asideCallbacks += isAside ? change : 0;
    pthread_mutex_unlock(&loansMutex);
}

bool isLent(const char* block, size_t size, const Stack* release) {
    Stack owner = {0};
    bool isOwned = false, isNews = false;
    pthread_mutex_lock(&loansMutex);
    for (Loan* loan = loans; loan; loan = loan->next) {
        if (loan->count == 0 || !covers(loan, block, block + size))
            continue;
        isOwned = true;
        isNews |= !loan->isReleased;
        owner = loan->stack;
        loan->isReleased = true;
        loan->isCompared = false;
    }
    pthread_mutex_unlock(&loansMutex);
    if (isNews && !isOnQueuesThread() && !isHostEnding())
        notice(kReleased, &owner, block, release);
    return isOwned;
}
