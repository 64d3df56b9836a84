// Carries a job to dpucheck and back. Each call under way has a connection of its own.
// The socket is used by system calls, since a host may well have its own function called `send` or `connect`.

#include "library.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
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

/// The descriptors stay open, since dpucheck frees a DPU when the connection that allocated it closes.
static void forgetPool(void) {
    pthread_mutex_init(&poolMutex, NULL);
    pool = NULL;
}

__attribute__((constructor)) static void setUp(void) {
    pthread_atfork(NULL, NULL, forgetPool);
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
    connection->socket = (int)syscall(SYS_socket, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    connection->isBroken = TEMP_FAILURE_RETRY(syscall(SYS_connect, connection->socket, &address,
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
        const ssize_t sent = TEMP_FAILURE_RETRY(
            syscall(SYS_sendto, to->socket, to->out + done, to->unsent - done, MSG_NOSIGNAL, NULL, 0));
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
            const ssize_t received =
                TEMP_FAILURE_RETRY(syscall(SYS_recvfrom, from->socket, from->in, sizeof from->in, 0, NULL, NULL));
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

static void putRequest(Connection* to, Job* job, bool copies) {
    Piece callers = {0};
    job->request.callerBytes = appendCallers(&callers, &job->stack);
    job->request.functionBytes = strlen(job->function);
    job->request.thread = (uintptr_t)pthread_self();
    job->request.bufferBytes = job->buffers.size;
    job->request.extents = copies && job->pieceCount <= kMostExtents ? job->pieceCount : 0;
    put(to, &job->request, sizeof job->request);
    put(to, job->ids, job->request.dpus * sizeof *job->ids);
    put(to, job->function, job->request.functionBytes);
    put(to, job->name, job->request.nameBytes);
    put(to, callers.bytes, callers.size);
    put(to, job->buffers.bytes, job->buffers.size);
    for (uint32_t index = 0; index < job->request.extents; ++index)
        put(to, &(struct Extent){(uintptr_t)job->pieces[index].bytes, job->pieces[index].size}, sizeof(struct Extent));
    free(callers.bytes);
}

static void putPieces(Connection* to, const Job* job) {
    for (const Piece* piece = job->pieces; piece != job->pieces + job->pieceCount; ++piece) {
        put(to, piece->bytes, piece->room);
        put(to, NULL, piece->size - piece->room);
    }
    flush(to);
}

static void getPieces(Connection* from, const Job* job) {
    for (const Piece* piece = job->pieces; piece != job->pieces + job->pieceCount; ++piece) {
        get(from, piece->bytes, piece->room);
        get(from, NULL, piece->size - piece->room);
    }
}

DpuStatus exchange(Job* job) {
    const enum Call call = job->request.call;
    const bool copies =
        (call == kCopyTo || call == kCopyFrom || call == kBroadcast) && (job->request.flags & kOnlyCheck) == 0;
    Connection* connection = takeConnection();
    struct Reply reply = {kNoSimulator, {0}, 0};
    putRequest(connection, job, copies);
    if (call == kLoad)
        putPieces(connection, job);
    flush(connection);
    get(connection, &reply, sizeof reply);
    if (copies && reply.status == kOk) {
        if (call == kCopyFrom)
            getPieces(connection, job);
        else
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
