// Named in LD_AUDIT, it gives our libdpu to each process whose imports that covers, wherever the process would have
// looked for the vendor's. It is loaded into every process of a run, so it uses no C library.

#include "dynamic.h"
#include "libdpu.h"
#include "wire.h"

#include <fcntl.h>
#include <sys/syscall.h>

__attribute__((used)) struct Settings settings = {DPUCHECK_SETTINGS_MARK};

static long systemCall(long number, long first, long second, long third) {
#if defined(__x86_64__)
    __asm__ volatile("syscall" : "+a"(number) : "D"(first), "S"(second), "d"(third) : "rcx", "r11", "memory");
    return number;
#else
    register long x8 __asm__("x8") = number, x0 __asm__("x0") = first, x1 __asm__("x1") = second,
                     x2 __asm__("x2") = third;
    __asm__ volatile("svc 0" : "+r"(x0) : "r"(x8), "r"(x1), "r"(x2) : "memory");
    return x0;
#endif
}

static void reportUncovered(const char* name) {
    char line[128];
    long size = 0;
    for (; name[size] != '\0' && size + 1 < (long)sizeof line; ++size)
        line[size] = name[size];
    line[size++] = '\n';
    const long file = systemCall(SYS_openat, AT_FDCWD, (long)settings.uncovered, O_WRONLY | O_APPEND | O_CLOEXEC);
    systemCall(SYS_write, file, (long)line, size);
    systemCall(SYS_close, file, 0, 0);
}

static bool isUncovered(const char* name) {
#define DPU_NAME(result, name, parameters) #name,
    static const char* const kCovered[] = {DPU_FUNCTIONS(DPU_NAME)};
    if (!startsWith(name, "dpu_") && !startsWith(name, "dpulog_") && !startsWith(name, "Py_dpu_"))
        return false;
    for (size_t index = 0; index < sizeof kCovered / sizeof *kCovered; ++index)
        if (startsWith(name, kCovered[index]) && startsWith(kCovered[index], name))
            return false;
    return true;
}

static bool coversImports(const struct link_map* object, int table, int sizeOfTable) {
    const ElfW(Rela)* relocations = dynamicTable(object, table);
    const ElfW(Sym)* symbols = dynamicTable(object, DT_SYMTAB);
    const char* names = dynamicTable(object, DT_STRTAB);
    for (size_t index = 0; index < dynamicValue(object, sizeOfTable) / sizeof *relocations; ++index) {
        const ElfW(Sym)* symbol = &symbols[ELF64_R_SYM(relocations[index].r_info)];
        if (symbol->st_shndx == SHN_UNDEF && isUncovered(names + symbol->st_name)) {
            reportUncovered(names + symbol->st_name);
            return false;
        }
    }
    return true;
}

static bool coversAllImports(const struct link_map* object) {
    return coversImports(object, DT_JMPREL, DT_PLTRELSZ) && coversImports(object, DT_RELA, DT_RELASZ);
}

static const char* fileNameOf(const char* path) {
    const char* name = path;
    for (; *path != '\0'; ++path)
        if (*path == '/')
            name = path + 1;
    return name;
}

static bool isVendorsLibrary(const char* file) {
    return startsWith(file, "libdpu.so") || startsWith(file, "libdpujni.so") || startsWith(file, "libdpuverbose.so");
}

static char* copyText(char* to, const char* text) {
    while ((*to = *text++) != '\0')
        ++to;
    return to;
}

static bool exists(const char* path) {
    return systemCall(SYS_faccessat, AT_FDCWD, (long)path, 0) == 0;
}

/// The vendor's Python binding looks for the library three folders above its own, and then in its own.
static bool isOfPythonBinding(const char* library) {
    enum { kLongestFolder = 1024, kNewestPython = 30 };
    char path[kLongestFolder + 64];
    const long size = fileNameOf(library) - library;
    if (size == 0 || size > kLongestFolder)
        return false;
    for (long at = 0; at < size; ++at)
        path[at] = library[at];
    copyText(path + size, "../dpu/ffi.py");
    bool isFound = exists(path);
    for (int minor = 0; minor <= kNewestPython && !isFound; ++minor) {
        const char version[] = {'.', (char)('0' + (minor < 10 ? minor : minor / 10)),
                                (char)(minor < 10 ? 0 : '0' + minor % 10), 0};
        char* end = copyText(copyText(path + size, "python3"), minor == 0 ? "" : version);
        copyText(end, "/dist-packages/dpu/ffi.py");
        isFound = exists(path);
        copyText(end, "/site-packages/dpu/ffi.py");
        isFound |= exists(path);
    }
    return isFound;
}

static char **arguments, **environment;

__attribute__((constructor)) static void noteArguments(int count, char** words, char** variables) {
    (void)count;
    arguments = words;
    environment = variables;
}

/// With an auditing library the loader sets aside too little thread-local memory for these sanitizers. More would take
/// from the stack of every thread, so only a process that needs it is started again with it.
static void makeRoomForSanitizer(void) {
    enum { kMostVariables = 4096, kMostBytes = 4096 };
    static const char kName[] = "GLIBC_TUNABLES=";
    static char setting[kMostBytes] = "GLIBC_TUNABLES=glibc.rtld.optional_static_tls=2097152";
    static char* variables[kMostVariables + 2];
    size_t count = 0, size = 0;
    while (setting[size] != '\0')
        ++size;
    for (char** variable = environment; variable && *variable && count < kMostVariables; ++variable) {
        if (startsWith(*variable, setting))
            return;
        if (!startsWith(*variable, kName)) {
            variables[count++] = *variable;
            continue;
        }
        setting[size++] = ':';
        for (const char* old = *variable + sizeof kName - 1; *old != '\0' && size + 2 < kMostBytes; ++old)
            setting[size++] = *old;
    }
    variables[count] = setting;
    if (arguments)
        systemCall(SYS_execve, (long)"/proc/self/exe", (long)arguments, (long)variables);
}

/// Once a process has one library, its parts and plugins must get the same.
static bool hasVendors, hasOurs;

__attribute__((visibility("default"))) unsigned la_version(unsigned version) {
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the loader's signature.
__attribute__((visibility("default"))) char* la_objsearch(const char* name, uintptr_t* cookie, unsigned stage) {
    const struct link_map* asker = (const struct link_map*)*cookie;
    const char* file = fileNameOf(name);
    if (stage == LA_SER_ORIG && !asker->l_prev && neededLibrary(asker, name) &&
        (startsWith(file, "libtsan.so") || startsWith(file, "liblsan.so")))
        makeRoomForSanitizer();
    if (stage != LA_SER_ORIG || hasVendors || !isVendorsLibrary(file))
        return (char*)name;
    // What opens the library by itself does not show what it will ask of it. Java's part reads private structures.
    const bool isLinked = neededLibrary(asker, name) != NULL;
    if (!isLinked && startsWith(file, "libdpujni.so"))
        return (char*)name;
    hasOurs = hasOurs || (isLinked ? coversAllImports(asker) : isOfPythonBinding(name)) || settings.isForced;
    return hasOurs ? settings.library : (char*)name;
}

// NOLINTNEXTLINE(readability-non-const-parameter): the loader's signature.
__attribute__((visibility("default"))) unsigned la_objopen(struct link_map* object, Lmid_t space, uintptr_t* cookie) {
    (void)space;
    (void)cookie;
    hasVendors |= isVendorsLibrary(fileNameOf(object->l_name));
    if (hasOurs)
        coversAllImports(object);
    return 0;
}
