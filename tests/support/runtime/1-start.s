# A runtime for the tests. It has the names and the observable habits of the vendor's, and is as simple as that allows.

.leaf __bootstrap
    jnz id, chain
    sd zero, __stdout_buffer_state, 0
    move r0, 39
unlock:
    release r0, 0, nz, .+1
    add r0, r0, -1, pl, unlock
    release zero, 256, nz, .+1
chain:
    jeq id, NR_TASKLETS-1, enter
    boot id, 1, false, 0
enter:
    ld d22, id8, __sys_thread_stack_table_ptr
    call main
__sys_end:
    stop true, __sys_end

# Lets the other tasklets get ahead, and orders nothing.
.leaf dawdle
    add r0, r0, -1, nz, .
    ret
