// Loading programs, and reading their symbols and logs.

#include "library.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static DpuStatus load(const char* function, DpuSet set, const char* path, Piece image, Program** program) {
    static uint32_t loads;
    if (!isValid(set))
        return refuseSet(function);
    if (image.size > kMostProgramBytes)
        return refuse(function, kBadExecutable, "a load of more than 256 MB, which is no DPU executable");
    struct Reply reply = {0};
    Job* job = newJob(function, kLoad, set, path);
    job->request.size = image.size;
    image.room = image.size;
    job->pieces = memcpy(resized(NULL, sizeof image), &image, sizeof image);
    job->pieceCount = 1;
    job->reply = &reply;
    const DpuStatus status = runInTurn(job);
    const uint32_t number = __atomic_add_fetch(&loads, 1, __ATOMIC_RELAXED);
    FOR_EACH_DPU(at, &set) {
        at.current.dpu->load = status == kOk ? number : at.current.dpu->load;
    }
    if (status == kOk && program)
        *program = (Program*)((uintptr_t)reply.values[0] + 1);
    return status;
}

/// Returns false, with errno, if it cannot.
static bool readFile(const char* path, Piece* contents) {
    enum { kPartBytes = 1 << 20 };
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return false;
    ssize_t size = 0;
    do {
        contents->size += size;
        contents->bytes = resized(contents->bytes, contents->size + kPartBytes);
        size = TEMP_FAILURE_RETRY(read(file, contents->bytes + contents->size, kPartBytes));
    } while (size > 0 && contents->size <= kMostProgramBytes);
    const int cause = errno;
    close(file);
    errno = cause;
    return size >= 0;
}

DpuStatus dpu_load(DpuSet set, const char* path, Program** program) {
    char* realPath = realpath(path, NULL);
    Piece image = {0};
    DpuStatus status = kOk;
    if (realPath && readFile(realPath, &image)) {
        status = load(__func__, set, realPath, image, program);
    } else {
        char why[1200];
        snprintf(why, sizeof why, "a load of %.1024s, which cannot be read: %s", path ? path : "NULL", strerror(errno));
        status = refuse(__func__, kSystemError, why);
    }
    free(image.bytes);
    free(realPath);
    return status;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the vendor's signature.
DpuStatus dpu_load_from_memory(DpuSet set, uint8_t* bytes, size_t size, Program** program) {
    return load(__func__, set, NULL, (Piece){(char*)bytes, size}, program);
}

DpuStatus dpu_load_from_incbin(DpuSet set, EmbeddedProgram* embedded, Program** program) {
    return dpu_load_from_memory(set, embedded->bytes, embedded->size, program);
}

DpuStatus dpu_get_symbol(Program* program, const char* name, DpuSymbol* symbol) {
    struct Reply reply = {0};
    Job* job = newJob(__func__, kFindSymbol, (DpuSet){0}, name);
    job->request.offset = (uintptr_t)program - 1;
    job->reply = &reply;
    const DpuStatus status = runNow(job);
    if (status == kOk)
        *symbol = (DpuSymbol){reply.values[0], reply.values[1]};
    return status;
}

/// The caller frees the text, which ends with a NUL.
static DpuStatus fetchLog(Dpu* dpu, Piece* text) {
    *text = (Piece){0};
    if (!dpu)
        return refuse("dpu_log_read", kInvalidSet,
                      "a read of the log of a set of ranks; read each DPU's, as in DPU_FOREACH");
    Job* job = newJob("dpu_log_read", kReadLog, dpu_set_from_dpu(dpu), NULL);
    job->text = text;
    drain(job->set, false); // The log of a DPU that has faulted can still be read.
    const DpuStatus status = runNow(job);
    text->bytes[text->size] = '\0';
    return status;
}

DpuStatus dpulog_read_for_dpu(Dpu* dpu, FILE* stream) {
    Piece text;
    const DpuStatus status = fetchLog(dpu, &text);
    if (text.size != 0)
        fwrite(text.bytes, 1, text.size, stream);
    free(text.bytes);
    return status;
}

DpuStatus dpulog_read_for_dpu_(Dpu* dpu, Printer print, void* context) {
    Piece text;
    DpuStatus status = fetchLog(dpu, &text);
    for (size_t done = 0; done < text.size && status == kOk; done += strlen(text.bytes + done) + 1)
        status = print(context, "%s", text.bytes + done);
    free(text.bytes);
    return status;
}

DpuStatus dpu_log_read(DpuSet set, FILE* stream) {
    Dpu* dpu = dpu_from_set(set);
    if (dpu)
        fprintf(stream, "=== DPU#0x%x ===\n", dpu_get_id(dpu));
    return dpulog_read_for_dpu(dpu, stream);
}
