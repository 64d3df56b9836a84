// Functions of the vendor's that this library has by name alone. A program that imports one runs on the vendor's
// library. These are for a plugin or a script that asks for one when ours is already in use.

#include "library.h"

DpuStatus lack(const char* function) {
    runNow(newJob(function, kLack, (DpuSet){0}, NULL));
    return kInternal;
}

#define LACKING(name)                                                                                                  \
    __attribute__((visibility("default"))) DpuStatus name(void) {                                                      \
        return lack(#name);                                                                                            \
    }

LACKING(dpu_link_input_fifo)
LACKING(dpu_link_output_fifo)
LACKING(dpu_fifo_link_free)
LACKING(dpu_fifo_prepare_xfer)
LACKING(dpu_fifo_push_xfer)
LACKING(dpu_fifo_set_push_max_retries)
LACKING(dpu_fifo_set_time_for_push_retries)
LACKING(dpu_checkpoint_save)
LACKING(dpu_checkpoint_restore)
LACKING(dpu_checkpoint_free)
LACKING(dpu_checkpoint_serialize)
LACKING(dpu_checkpoint_deserialize)
LACKING(dpu_copy_to_mrams)
LACKING(dpu_copy_from_mrams)
LACKING(dpu_copy_to_wram_for_dpu)
LACKING(dpu_copy_from_wram_for_dpu)
LACKING(dpu_copy_to_wram_for_rank)
LACKING(dpu_copy_to_iram_for_dpu)
LACKING(dpu_copy_from_iram_for_dpu)
LACKING(dpu_copy_to_iram_for_rank)
LACKING(dpu_boot_dpu)
LACKING(dpu_boot_rank)
LACKING(dpu_poll_dpu)
LACKING(dpu_poll_rank)
LACKING(dpu_status_dpu)
LACKING(dpu_status_rank)
LACKING(dpu_reset_rank)
LACKING(dpu_launch_thread_on_dpu)
LACKING(dpu_launch_thread_on_rank)
LACKING(dpu_extract_context_for_dpu)
LACKING(dpu_extract_pcs_for_dpu)
LACKING(dpu_initialize_fault_process_for_dpu)
LACKING(dpu_finalize_fault_process_for_dpu)
LACKING(dpu_create_core_dump)
LACKING(dpu_custom_for_dpu)
LACKING(dpu_custom_for_rank)
