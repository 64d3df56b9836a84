// Adds two vectors on 12 DPUs, and then gives each DPU its neighbour's sums to add to. The kernel is the corpus's
// clean-vector-add.
#include <dpu.h>

#define HEAP DPU_MRAM_HEAP_POINTER_NAME
enum { kDpus = 12, kShare = 150, kBytes = kShare * 4 };
static int32_t a[kDpus * kShare], b[kDpus * kShare], sum[kDpus * kShare], again[kDpus * kShare];
static DpuSet set, dpu;
static uint32_t at;

static void push(int way, int32_t* vector, uint32_t offset, uint32_t turn) {
    DPU_FOREACH(set, dpu, at)
        DPU_ASSERT(dpu_prepare_xfer(dpu, vector + (at + turn) % kDpus * kShare));
    DPU_ASSERT(dpu_push_xfer(set, way, HEAP, offset, kBytes, 0));
}

int main(int count, char** words) {
    for (int i = 0; i < kDpus * kShare; ++i) {
        a[i] = i;
        b[i] = 10000 * i;
    }
    DPU_ASSERT(dpu_alloc(kDpus, NULL, &set));
    DPU_ASSERT(dpu_load(set, words[1], NULL));
    DPU_FOREACH(set, dpu, at) {
        const uint32_t arguments[2] = {kBytes, kBytes};
        DPU_ASSERT(dpu_copy_to(dpu, "arguments", 0, arguments, sizeof arguments));
    }
    push(kToDpu, a, 0, 0);
    push(kToDpu, b, kBytes, 0);
    DPU_ASSERT(dpu_launch(set, DPU_SYNCHRONOUS));
    push(kFromDpu, sum, kBytes, 0);
    sum[1] = -1;
    push(kToDpu, sum, kBytes, 1);
    DPU_ASSERT(dpu_launch(set, DPU_SYNCHRONOUS));
    DPU_FOREACH(set, dpu, at)
        DPU_ASSERT(dpu_copy_from(dpu, HEAP, kBytes, again + at * kShare, kBytes));
    return dpu_free(set);
}
