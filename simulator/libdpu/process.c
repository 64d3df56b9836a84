// Tells dpucheck how this process ends, since a pipeline or `make` may hide that.

#include "library.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct Process Process;

static pthread_mutex_t entryMutex = PTHREAD_MUTEX_INITIALIZER;
static struct Board* board;
static Process unlisted;
static Process* entry = &unlisted; ///< In a child of `fork`, the parent's until it has its own.

static void markExit(void) {
    if (entry->pid == getpid())
        entry->hasExited = true;
}

// NOLINTBEGIN(bugprone-reserved-identifier): they stand in for the C library's.
__attribute__((visibility("default"))) void _exit(int status) {
    markExit();
    for (;;)
        syscall(SYS_exit_group, status);
}

__attribute__((visibility("default"))) void _Exit(int status) {
    _exit(status);
}
// NOLINTEND(bugprone-reserved-identifier)

static void noteCrash(int number) {
    if (entry->pid == getpid())
        entry->signal = number;
    signal(number, SIG_DFL);
    raise(number);
}

static void catchCrashes(void) {
    static const int kCrashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS};
    for (size_t index = 0; index < sizeof kCrashes / sizeof *kCrashes; ++index) {
        struct sigaction action;
        if (sigaction(kCrashes[index], NULL, &action) != 0 || action.sa_handler != SIG_DFL)
            continue;
        action = (struct sigaction){.sa_handler = noteCrash, .sa_flags = SA_ONSTACK};
        sigaction(kCrashes[index], &action, NULL);
    }
}

static struct Board* mapBoard(void) {
    const int file = open(settings.board, O_RDWR | O_CLOEXEC);
    void* mapped = mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return mapped == MAP_FAILED ? NULL : mapped;
}

static void unlockInChild(void) {
    pthread_mutex_init(&entryMutex, NULL);
}

__attribute__((constructor)) static void watchExits(void) {
    pthread_atfork(NULL, NULL, unlockInChild);
    at_quick_exit(markExit);
    atexit(markExit);
}

Process* ownProcess(void) {
    pthread_mutex_lock(&entryMutex);
    if (entry->pid != getpid()) {
        board = board ? board : mapBoard();
        const uint32_t index = board ? __atomic_fetch_add(&board->count, 1, __ATOMIC_RELAXED) : kMostProcesses;
        Process* own = index < kMostProcesses ? &board->processes[index] : &unlisted;
        *own = (Process){.pid = getpid(), .marksExit = isLinkedByProgram()};
        strncpy(own->name, program_invocation_short_name, sizeof own->name - 1);
        entry = own;
        catchCrashes();
    }
    pthread_mutex_unlock(&entryMutex);
    return entry;
}
