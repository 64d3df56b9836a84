// Takes the calls of --launch, and on a launch copies $STAND_IN_TRACE to where the simulator would write.

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    uint64_t first, second, third;
} Set;

static int isDamaged(Set set) {
    return set.first != 1 || set.second != 2 || set.third != 3;
}

int dpu_alloc(uint32_t count, const char* profile, Set* set) {
    *set = (Set){1, 2, 3};
    return count != 1 || strcmp(profile, "backend=simulator") != 0;
}

int dpu_load(Set set, const char* path, void* program) {
    return isDamaged(set) || program || access(path, R_OK) != 0;
}

int dpu_launch(Set set, int policy) {
    return isDamaged(set) || policy != 1 || system("cat \"$STAND_IN_TRACE\" > \"$UPMEM_TRACE_DIR/trace-0000-00\"") != 0;
}

int dpu_free(Set set) {
    return isDamaged(set);
}
