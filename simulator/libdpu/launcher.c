// The host program of --launch: `dpucheck-launcher LIBDPU ELF` runs ELF once on one DPU, and prints its log.

#include "libdpu.h"

#include <dlfcn.h>
#include <stdlib.h>

static void* library;

static void giveUp(void) {
    fprintf(stderr, "dpucheck: cannot use the SDK in UPMEM_HOME: %s\n", dlerror());
    exit(EXIT_FAILURE);
}

static void* entry(const char* name) {
    void* address = dlsym(library, name);
    if (!address)
        giveUp();
    return address;
}

#define ENTRY(name) ((__typeof__(&(name)))entry(#name))

static bool succeeds(const char* call, DpuStatus status) {
    if (status != 0)
        fprintf(stderr, "dpucheck: %s failed with status %d: %s\n", call, status, ENTRY(dpu_error_to_string)(status));
    return status == 0;
}

int main(int count, char** words) {
    if (count != 3)
        return EXIT_FAILURE;
    library = dlopen(words[1], RTLD_LAZY | RTLD_GLOBAL);
    if (!library)
        giveUp();
    DpuSet set = {0};
    if (!succeeds("dpu_alloc", ENTRY(dpu_alloc)(1, "backend=simulator", &set)) ||
        !succeeds("dpu_load", ENTRY(dpu_load)(set, words[2], NULL)))
        return EXIT_FAILURE;
    const DpuStatus launched = ENTRY(dpu_launch)(set, kLaunchAndWait);
    if (dlsym(library, "dpulog_read_for_dpu")) // It fails for a program that never prints.
        ENTRY(dpulog_read_for_dpu)(ENTRY(dpu_set_dpu_iterator_from)(&set).current.dpu, stdout);
    fflush(stdout);
    return succeeds("dpu_launch", launched) && succeeds("dpu_free", ENTRY(dpu_free)(set)) ? EXIT_SUCCESS : EXIT_FAILURE;
}
