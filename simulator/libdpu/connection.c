// Carries a job to dpucheck and back. Each call under way has a connection of its own.

#include "library.h"

#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

__attribute__((used)) struct Settings settings = {DPUCHECK_SETTINGS_MARK};

/// The host's bytes pass through the buffers, so that a bad pointer faults in the host, as it does with the vendor's.
typedef struct Connection {
    struct Connection* next;
    int socket;
    bool isBroken;
    size_t unsent, begin, end; ///< What `out` holds, and what is left of `in`.
    char out[1 << 17], in[1 << 17];
} Connection;

static pthread_mutex_t poolMutex = PTHREAD_MUTEX_INITIALIZER;
static Connection* pool;
static char ownPath[PATH_MAX];

/// The descriptors stay open, since dpucheck frees a DPU when the connection that allocated it closes.
static void forgetPool(void) {
    pthread_mutex_init(&poolMutex, NULL);
    pool = NULL;
}

__attribute__((constructor)) static void setUp(void) {
    pthread_atfork(NULL, NULL, forgetPool);
    if (readlink("/proc/self/exe", ownPath, sizeof ownPath - 1) < 0)
        ownPath[0] = '\0';
}

static Connection* takeConnection(void) {
    pthread_mutex_lock(&poolMutex);
    Connection* connection = pool;
    pool = pool ? pool->next : NULL;
    pthread_mutex_unlock(&poolMutex);
    if (connection)
        return connection;
    ownProcess();
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const size_t size = strlen(settings.socket);
    memcpy(address.sun_path + 1, settings.socket, size);
    connection = resized(NULL, sizeof *connection);
    connection->unsent = connection->begin = connection->end = 0;
    connection->socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    connection->isBroken = TEMP_FAILURE_RETRY(connect(connection->socket, (struct sockaddr*)&address,
                                                      offsetof(struct sockaddr_un, sun_path) + 1 + size)) != 0;
    return connection;
}

static void giveBack(Connection* connection) {
    if (connection->isBroken) {
        close(connection->socket);
        free(connection);
        return;
    }
    pthread_mutex_lock(&poolMutex);
    connection->next = pool;
    pool = connection;
    pthread_mutex_unlock(&poolMutex);
}

static size_t lesser(size_t one, size_t other) {
    return one < other ? one : other;
}

static void flush(Connection* to) {
    for (size_t done = 0; done < to->unsent && !to->isBroken;) {
        const ssize_t sent = TEMP_FAILURE_RETRY(send(to->socket, to->out + done, to->unsent - done, MSG_NOSIGNAL));
        to->isBroken = sent <= 0;
        done += sent;
    }
    to->unsent = 0;
}

/// Without `bytes`, zeros.
static void put(Connection* to, const void* bytes, size_t size) {
    for (size_t done = 0, part = 0; done < size; done += part) {
        if (to->unsent == sizeof to->out)
            flush(to);
        part = lesser(size - done, sizeof to->out - to->unsent);
        if (bytes)
            memcpy(to->out + to->unsent, (const char*)bytes + done, part);
        else
            memset(to->out + to->unsent, 0, part);
        to->unsent += part;
    }
}

/// Without `bytes`, skips.
static void get(Connection* from, void* bytes, size_t size) {
    for (size_t done = 0, part = 0; done < size && !from->isBroken; done += part) {
        if (from->end == 0) {
            const ssize_t received = TEMP_FAILURE_RETRY(recv(from->socket, from->in, sizeof from->in, 0));
            from->isBroken = received <= 0;
            from->end = from->isBroken ? 0 : received;
        }
        part = lesser(size - done, from->end - from->begin);
        if (bytes)
            memcpy((char*)bytes + done, from->in + from->begin, part);
        from->begin += part;
        if (from->begin == from->end)
            from->begin = from->end = 0;
    }
}

typedef struct {
    uint64_t address; ///< In the process; then in its file.
    const char* path;
} Caller;

static int findCaller(struct dl_phdr_info* object, size_t size, void* argument) {
    (void)size;
    Caller* caller = argument;
    for (const ElfW(Phdr)* segment = object->dlpi_phdr; segment != object->dlpi_phdr + object->dlpi_phnum; ++segment) {
        if (segment->p_type == PT_LOAD && caller->address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz) {
            *caller = (Caller){caller->address - object->dlpi_addr, *object->dlpi_name ? object->dlpi_name : ownPath};
            return 1;
        }
    }
    return 0;
}

static void putRequest(Connection* to, Job* job) {
    Caller callers[kMostCallers];
    int count = 0;
    job->request.callerBytes = 0;
    for (int index = 0; index < job->callerCount; ++index) {
        Caller* caller = &callers[count];
        *caller = (Caller){(uintptr_t)job->callers[index] - 1, NULL};
        if (dl_iterate_phdr(findCaller, caller) && strcmp(caller->path, settings.library) != 0) {
            job->request.callerBytes += sizeof caller->address + strlen(caller->path) + 1;
            ++count;
        }
    }
    put(to, &job->request, sizeof job->request);
    put(to, job->ids, job->request.dpus * sizeof *job->ids);
    put(to, job->name, job->request.nameBytes);
    for (int index = 0; index < count; ++index) {
        put(to, &callers[index].address, sizeof callers[index].address);
        put(to, callers[index].path, strlen(callers[index].path) + 1);
    }
}

static void putPieces(Connection* to, const Job* job) {
    for (size_t index = 0; index < job->pieceCount; ++index)
        put(to, job->pieces[index].bytes, job->pieces[index].size);
    flush(to);
}

DpuStatus exchange(Job* job) {
    const enum Call call = job->request.call;
    const bool copies = call == kCopyTo || call == kCopyFrom || call == kBroadcast;
    Connection* connection = takeConnection();
    struct Reply reply = {kNoSimulator, {0}, 0};
    putRequest(connection, job);
    if (call == kLoad)
        putPieces(connection, job);
    flush(connection);
    get(connection, &reply, sizeof reply);
    if (copies && reply.status == kOk) {
        for (size_t index = 0; call == kCopyFrom && index < job->pieceCount; ++index)
            get(connection, job->pieces[index].bytes, job->pieces[index].size);
        if (call != kCopyFrom)
            putPieces(connection, job);
        get(connection, &reply, sizeof reply);
    }
    if (job->text)
        *job->text = (Piece){resized(NULL, reply.bytes), reply.bytes};
    get(connection, job->text ? job->text->bytes : NULL, reply.bytes);
    if (job->reply)
        *job->reply = reply;
    const Status status = connection->isBroken ? kNoSimulator : reply.status;
    giveBack(connection);
    return statusForHost(status);
}
