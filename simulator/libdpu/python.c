// What the vendor's Python binding asks of the library, and the lines of the script that called it. Python's functions
// are looked up by name, so the library needs no Python.

#include "library.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

typedef struct PyObject PyObject;
/// Python's Py_buffer, of which only the start matters here.
typedef struct {
    void* bytes;
    PyObject* owner;
    ssize_t size;
    void* rest[8];
} PythonBuffer;

#define PYTHON_FUNCTIONS(F)                                                                                            \
    F(int, Py_IsInitialized, (void))                                                                                   \
    F(void*, PyGILState_GetThisThreadState, (void))                                                                    \
    F(int, PyGILState_Ensure, (void))                                                                                  \
    F(void, PyGILState_Release, (int))                                                                                 \
    F(PyObject*, PyEval_GetFrame, (void))                                                                              \
    F(PyObject*, PyImport_GetModuleDict, (void))                                                                       \
    F(PyObject*, PyDict_GetItemString, (PyObject*, const char*))                                                       \
    F(PyObject*, PyObject_GetAttrString, (PyObject*, const char*))                                                     \
    F(PyObject*, PyObject_CallMethod, (PyObject*, const char*, const char*, ...))                                      \
    F(int, PyObject_GetBuffer, (PyObject*, PythonBuffer*, int))                                                        \
    F(void, PyBuffer_Release, (PythonBuffer*))                                                                         \
    F(long, PyLong_AsLong, (PyObject*))                                                                                \
    F(const char*, PyUnicode_AsUTF8, (PyObject*))                                                                      \
    F(PyObject*, PyUnicode_DecodeUTF8, (const char*, ssize_t, const char*))                                            \
    F(PyObject*, PyList_New, (ssize_t))                                                                                \
    F(int, PyList_Append, (PyObject*, PyObject*))                                                                      \
    F(ssize_t, PyList_Size, (PyObject*))                                                                               \
    F(PyObject*, PyList_GetItem, (PyObject*, ssize_t))                                                                 \
    F(void, PyErr_Fetch, (PyObject**, PyObject**, PyObject**))                                                         \
    F(void, PyErr_Restore, (PyObject*, PyObject*, PyObject*))                                                          \
    F(void, Py_IncRef, (PyObject*))                                                                                    \
    F(void, Py_DecRef, (PyObject*))

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define DECLARE_POINTER(result, name, parameters) static result(*name) parameters;
PYTHON_FUNCTIONS(DECLARE_POINTER)
static PyObject* none;

__attribute__((constructor)) static void findPython(void) {
    none = dlsym(RTLD_DEFAULT, "_Py_NoneStruct");
#define FIND(result, name, parameters)                                                                                 \
    if (none && !((name) = (__typeof__(name))dlsym(RTLD_DEFAULT, #name)))                                              \
        none = NULL;
    PYTHON_FUNCTIONS(FIND)
    dlerror();
}

/// While it lasts this thread may use Python. What goes wrong meanwhile raises nothing in the script.
typedef struct {
    int lock;
    PyObject *type, *value, *traceback;
} Visit;

static Visit enterPython(void) {
    Visit visit = {.lock = PyGILState_Ensure()};
    PyErr_Fetch(&visit.type, &visit.value, &visit.traceback);
    return visit;
}

static void leavePython(Visit visit) {
    PyErr_Restore(visit.type, visit.value, visit.traceback);
    PyGILState_Release(visit.lock);
}

static bool runsPython(void) {
    return none && Py_IsInitialized() && PyGILState_GetThisThreadState();
}

static long numberIn(PyObject* object, const char* name) {
    PyObject* value = object ? PyObject_GetAttrString(object, name) : NULL;
    const long number = value && value != none ? PyLong_AsLong(value) : 0;
    Py_DecRef(value);
    return number;
}

static void copyTextIn(PyObject* object, const char* name, char* into, size_t size) {
    PyObject* value = object ? PyObject_GetAttrString(object, name) : NULL;
    const char* text = value ? PyUnicode_AsUTF8(value) : NULL;
    snprintf(into, size, "%.*s", text ? (int)strcspn(text, "\n") : 0, text ? text : "");
    Py_DecRef(value);
}

static void appendFrame(Piece* to, PyObject* frame) {
    char file[1024], function[128], line[sizeof file + sizeof function + 32];
    PyObject* code = PyObject_GetAttrString(frame, "f_code");
    copyTextIn(code, "co_filename", file, sizeof file);
    copyTextIn(code, "co_name", function, sizeof function);
    Py_DecRef(code);
    char* path = realpath(file, NULL);
    if (path && !strstr(path, "/dpu/driver.py") && !strchr(path, '\n') && strlen(path) < sizeof file)
        append(to, line,
               snprintf(line, sizeof line, "%ld%c%s%c%s\n", numberIn(frame, "f_lineno"), kScriptMark, path, kScriptMark,
                        function));
    free(path);
}

/// Takes the text. Python's own lock guards the list.
static const char* keptScript(char* text) {
    enum { kMostScripts = 2048 };
    static char* scripts[kMostScripts];
    size_t index = 0;
    while (index < kMostScripts && scripts[index] && strcmp(scripts[index], text) != 0)
        ++index;
    if (index < kMostScripts && !scripts[index])
        return scripts[index] = text;
    free(text);
    return index < kMostScripts ? scripts[index] : NULL;
}

const char* currentScript(void) {
    if (!runsPython())
        return NULL;
    const Visit visit = enterPython();
    Piece text = {0};
    PyObject* frame = PyEval_GetFrame();
    Py_IncRef(frame);
    for (int count = 0; frame && frame != none && count < kMostCallers; ++count) {
        appendFrame(&text, frame);
        PyObject* caller = PyObject_GetAttrString(frame, "f_back");
        Py_DecRef(frame);
        frame = caller;
    }
    Py_DecRef(frame);
    append(&text, "", 1);
    const char* script = keptScript(text.bytes);
    leavePython(visit);
    return script;
}

long faultCodeOfBinding(void) {
    if (!runsPython())
        return 0;
    const Visit visit = enterPython();
    const long code = numberIn(PyDict_GetItemString(PyImport_GetModuleDict(), "dpu.ffi"), "DPU_ERR_DPU_FAULT");
    leavePython(visit);
    return code;
}

void* Py_dpu_get_symbol_names(Program* program) {
    if (!none)
        return NULL;
    Piece names = {0};
    Job* job = newInnerJob(kListSymbols, (DpuSet){0});
    job->request.offset = (uintptr_t)program - 1;
    job->text = &names;
    runNow(job);
    const Visit visit = enterPython();
    PyObject* list = PyList_New(0);
    for (size_t at = 0, size = 0; list && at < names.size; at += size + 1) {
        size = strnlen(names.bytes + at, names.size - at);
        PyObject* name = PyUnicode_DecodeUTF8(names.bytes + at, (ssize_t)size, "replace");
        PyList_Append(list, name);
        Py_DecRef(name);
    }
    leavePython(visit);
    free(names.bytes);
    return list;
}

/// Fills in one for each DPU. Returns their common size, or -1 if the list is not as it should be.
static ssize_t readBuffers(PyObject* list, void** buffers, uint32_t count) {
    enum { kWritable = 1 };
    const Visit visit = enterPython();
    ssize_t size = PyList_Size(list) == (ssize_t)count ? 0 : -1;
    bool hasSize = false;
    for (uint32_t index = 0; index < count && size >= 0; ++index) {
        PyObject* item = PyList_GetItem(list, index);
        PythonBuffer buffer = {0};
        if (item != none && PyObject_GetBuffer(item, &buffer, kWritable) != 0) {
            size = -1;
        } else if (item != none) {
            size = !hasSize || buffer.size == size ? buffer.size : -1;
            hasSize = true;
        }
        buffers[index] = buffer.bytes;
        if (buffer.owner)
            PyBuffer_Release(&buffer);
    }
    leavePython(visit);
    return size;
}

DpuStatus Py_dpu_prepare_xfers(DpuSet set, void* buffers, size_t* size) {
    if (!isValid(set) || !none)
        return refuseSet(__func__);
    void** bytes = resized(NULL, countDpus(set) * sizeof *bytes);
    const ssize_t common = readBuffers(buffers, bytes, countDpus(set));
    DpuStatus status =
        common >= 0 ? kOk
                    : refuse(__func__, kBadDirection,
                             "a list of buffers; it needs a writable one, or None, for each DPU, and all of one size");
    FOR_EACH_DPU(at, &set) {
        status = status != kOk ? status : prepare(__func__, at.current, bytes[at.count]);
    }
    free(bytes);
    if (status == kOk && sdkOfHost() >= kFirstSdkWithQueues) // The older binding passes no such argument.
        *size = common;
    return status;
}

DpuStatus Py_dpu_log_read(DpuSet set, void* stream) {
    char* text = NULL;
    size_t size = 0;
    FILE* file = none ? open_memstream(&text, &size) : NULL;
    if (!file)
        return kSystemError;
    DpuStatus status = dpu_log_read(set, file);
    fclose(file);
    const Visit visit = enterPython();
    PyObject* words = PyUnicode_DecodeUTF8(text, (ssize_t)size, "replace");
    PyObject* result = words ? PyObject_CallMethod(stream, "write", "O", words) : NULL;
    status = status != kOk || result ? status : kSystemError;
    Py_DecRef(result);
    Py_DecRef(words);
    leavePython(visit);
    free(text);
    return status;
}
