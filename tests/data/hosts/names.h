// The constants and loops that the labelled hosts of ../hosts.tar.xz use, in terms of our library's own header.

#pragma once

#include <dpu.h>

enum {
    DPU_ERR_INVALID_DPU_SET = 5,
    DPU_XFER_TO_DPU = kToDpu,
    DPU_XFER_FROM_DPU = kFromDpu,
    DPU_XFER_DEFAULT = 0,
    DPU_XFER_NO_RESET = kCopyKeepsBuffers,
    DPU_XFER_ASYNC = kCopyLater,
    DPU_SG_XFER_DEFAULT = 0,
    DPU_SG_XFER_DISABLE_LENGTH_CHECK = kGatherAnyLength,
    DPU_CALLBACK_ASYNC = kCallLater,
    DPU_CALLBACK_NONBLOCKING = kCallAside
};

/// A loop that names no counter gets a spare one.
#define EACH(Cursor, kind, set, one, number, ...)                                                                      \
    for (Cursor kind##Cursor = dpu_set_##kind##_iterator_from(&(set));                                                 \
         (one) = kind##Cursor.current, (number) = kind##Cursor.count, kind##Cursor.hasCurrent;                         \
         dpu_set_##kind##_iterator_next(&kind##Cursor))
#undef DPU_FOREACH
#define DPU_FOREACH(...) EACH(DpuCursor, dpu, __VA_ARGS__, (uint32_t){0}, )
#define DPU_RANK_FOREACH(...) EACH(RankCursor, rank, __VA_ARGS__, (uint32_t){0}, )
