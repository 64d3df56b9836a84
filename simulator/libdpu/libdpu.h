// What hosts that were built with UPMEM's SDK, 2020.3 to 2025.1, expect of libdpu: its names, layouts and codes.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef int DpuStatus; ///< 0, or a code of the host's own version of the SDK.
typedef struct Dpu Dpu;
typedef struct Rank Rank;
typedef struct Program Program;

enum { kSetOfRanks, kSetOfOneDpu };
enum { kLaunchAndReturn, kLaunchAndWait };
enum { kToDpu, kFromDpu };
enum { kCopyKeepsBuffers = 1, kCopyLater = 2, kCopyWhileRunning = 4, kGatherAnyLength = 4 };
enum { kCallLater = 1, kCallAside = 2, kCallOnce = 4, kCallWhileRunning = 8 };

typedef struct dpu_set_t {
    int kind;
    union {
        struct {
            uint32_t rankCount;
            Rank** ranks;
        };
        Dpu* dpu;
    };
} DpuSet;

/// Hosts read `count`, `hasCurrent` and `current` of both.
typedef struct {
    const DpuSet* set;
    uint32_t count, index;
    bool hasCurrent;
    DpuSet current;
} RankCursor;
typedef struct {
    RankCursor rank;
    uint32_t count, index;
    bool hasCurrent;
    DpuSet current;
} DpuCursor;

typedef struct {
    uint32_t address, size;
} DpuSymbol;

typedef struct {
    uint8_t* bytes;
    size_t size;
    const char* path;
} EmbeddedProgram;

typedef struct {
    uint8_t* bytes;
    uint32_t size;
} Block;
typedef struct {
    bool (*find)(Block* block, uint32_t dpu, uint32_t index, void* context);
    void* context;
    size_t contextSize; ///< From 2023.2.
} BlockFinder;

/// What hosts read of a chip's description, from SDK 2021.3. The DPU's clock is `megahertz / clockDivision`.
typedef struct {
    uint8_t before[8];
    uint32_t megahertz;
    uint8_t between[2], clockDivision, padding;
    uint8_t slices, dpusInSlice;
    uint32_t mramBytes, wramWords;
    uint16_t iramSlots;
    uint8_t after[98];
} Description;

typedef DpuStatus (*Callback)(DpuSet set, uint32_t index, void* context);
typedef DpuStatus (*Printer)(void* context, const char* format, ...);

/// Each function as result, name and parameters.
#define DPU_FUNCTIONS(F)                                                                                               \
    F(DpuStatus, dpu_alloc, (uint32_t count, const char* profile, DpuSet* set))                                        \
    F(DpuStatus, dpu_alloc_ranks, (uint32_t count, const char* profile, DpuSet* set))                                  \
    F(DpuStatus, dpu_free, (DpuSet set))                                                                               \
    F(DpuStatus, dpu_get_nr_ranks, (DpuSet set, uint32_t * count))                                                     \
    F(DpuStatus, dpu_get_nr_dpus, (DpuSet set, uint32_t * count))                                                      \
    F(RankCursor, dpu_set_rank_iterator_from, (DpuSet * set))                                                          \
    F(void, dpu_set_rank_iterator_next, (RankCursor * cursor))                                                         \
    F(DpuCursor, dpu_set_dpu_iterator_from, (DpuSet * set))                                                            \
    F(void, dpu_set_dpu_iterator_next, (DpuCursor * cursor))                                                           \
    F(Dpu*, dpu_from_set, (DpuSet set))                                                                                \
    F(Rank*, dpu_rank_from_set, (DpuSet set))                                                                          \
    F(DpuSet, dpu_set_from_dpu, (Dpu * dpu))                                                                           \
    F(DpuSet, dpu_set_from_rank, (Rank * *rank))                                                                       \
    F(Rank*, dpu_get_rank, (Dpu * dpu))                                                                                \
    F(uint32_t, dpu_get_id, (Dpu * dpu))                                                                               \
    F(uint32_t, dpu_get_rank_id, (Rank * rank))                                                                        \
    F(DpuStatus, dpu_load, (DpuSet set, const char* path, Program** program))                                          \
    F(DpuStatus, dpu_load_from_memory, (DpuSet set, uint8_t * bytes, size_t size, Program * *program))                 \
    F(DpuStatus, dpu_load_from_incbin, (DpuSet set, EmbeddedProgram * embedded, Program * *program))                   \
    F(DpuStatus, dpu_get_symbol, (Program * program, const char* name, DpuSymbol* symbol))                             \
    F(DpuStatus, dpu_launch, (DpuSet set, int policy))                                                                 \
    F(DpuStatus, dpu_status, (DpuSet set, bool* done, bool* faulted))                                                  \
    F(DpuStatus, dpu_sync, (DpuSet set))                                                                               \
    F(DpuStatus, dpu_callback, (DpuSet set, Callback callback, void* context, int flags))                              \
    F(DpuStatus, dpu_copy_to, (DpuSet set, const char* name, uint32_t offset, const void* from, size_t size))          \
    F(DpuStatus, dpu_copy_from, (DpuSet set, const char* name, uint32_t offset, void* to, size_t size))                \
    F(DpuStatus, dpu_copy_to_symbol, (DpuSet set, DpuSymbol symbol, uint32_t offset, const void* from, size_t size))   \
    F(DpuStatus, dpu_copy_from_symbol, (DpuSet set, DpuSymbol symbol, uint32_t offset, void* to, size_t size))         \
    F(DpuStatus, dpu_broadcast_to,                                                                                     \
      (DpuSet set, const char* name, uint32_t offset, const void* from, size_t size, int flags))                       \
    F(DpuStatus, dpu_broadcast_to_symbol,                                                                              \
      (DpuSet set, DpuSymbol symbol, uint32_t offset, const void* from, size_t size, int flags))                       \
    F(DpuStatus, dpu_prepare_xfer, (DpuSet set, void* buffer))                                                         \
    F(DpuStatus, dpu_push_xfer, (DpuSet set, int way, const char* name, uint32_t offset, size_t size, int flags))      \
    F(DpuStatus, dpu_push_xfer_symbol,                                                                                 \
      (DpuSet set, int way, DpuSymbol symbol, uint32_t offset, size_t size, int flags))                                \
    F(DpuStatus, dpu_push_sg_xfer,                                                                                     \
      (DpuSet set, int way, const char* name, uint32_t offset, size_t size, BlockFinder* blocks, int flags))           \
    F(DpuStatus, dpu_push_sg_xfer_symbol,                                                                              \
      (DpuSet set, int way, DpuSymbol symbol, uint32_t offset, size_t size, BlockFinder* blocks, int flags))           \
    F(DpuStatus, dpu_log_read, (DpuSet set, FILE * stream))                                                            \
    F(DpuStatus, dpulog_read_for_dpu, (Dpu * dpu, FILE * stream))                                                      \
    F(DpuStatus, dpulog_read_for_dpu_, (Dpu * dpu, Printer print, void* context))                                      \
    F(DpuStatus, dpu_copy_to_mram, (Dpu * dpu, uint32_t address, const uint8_t* from, uint32_t size))                  \
    F(DpuStatus, dpu_copy_from_mram, (Dpu * dpu, uint8_t * to, uint32_t address, uint32_t size))                       \
    F(uint8_t, dpu_get_slice_id, (Dpu * dpu))                                                                          \
    F(uint8_t, dpu_get_member_id, (Dpu * dpu))                                                                         \
    F(int, dpu_get_rank_numa_node, (Rank * rank))                                                                      \
    F(DpuStatus, dpu_get_profile_description, (const char* profile, Description** description))                        \
    F(void, dpu_free_description, (Description * description))                                                         \
    F(void*, Py_dpu_get_symbol_names, (Program * program))                                                             \
    F(DpuStatus, Py_dpu_prepare_xfers, (DpuSet set, void* buffers, size_t* size))                                      \
    F(DpuStatus, Py_dpu_log_read, (DpuSet set, void* stream))                                                          \
    F(char*, dpu_error_to_string, (DpuStatus status))

#define DPU_DECLARE(result, name, parameters) __attribute__((visibility("default"))) result name parameters;
DPU_FUNCTIONS(DPU_DECLARE)
