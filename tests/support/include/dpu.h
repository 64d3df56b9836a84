// What the hosts of the tests and the corpus's record.c use of the vendor's header, on top of our library's own.

#pragma once

#include "libdpu.h"

#include <stdlib.h>

#define DPU_OK 0
#define DPU_SYNCHRONOUS kLaunchAndWait
#define DPU_ASYNCHRONOUS kLaunchAndReturn
#define DPU_MRAM_HEAP_POINTER_NAME "__sys_used_mram_end"

static inline void exitUnlessOk(DpuStatus status) {
    if (status == DPU_OK)
        return;
    char* words = dpu_error_to_string(status);
    fprintf(stderr, "status %d: %s\n", status, words);
    free(words);
    exit(EXIT_FAILURE);
}
#define DPU_ASSERT exitUnlessOk

#define DPU_FOREACH(set, one, number)                                                                                  \
    for (DpuCursor cursor = dpu_set_dpu_iterator_from(&(set));                                                         \
         (one) = cursor.current, (number) = cursor.count, cursor.hasCurrent; dpu_set_dpu_iterator_next(&cursor))
