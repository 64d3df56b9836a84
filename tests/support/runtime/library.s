.leaf memcpy
    move r3, r0
next:
    lbu r4, r1, 0; sb r3, 0, r4
    add r1, r1, 1; add r3, r3, 1; add r2, r2, -1, nz, next
    ret

.leaf memset
    move r3, r0
next:
    sb r3, 0, r1; add r3, r3, 1; add r2, r2, -1, nz, next
    ret

.leaf strlen
    add r1, r0, -1
next:
    lbu r2, r1, 1; add r1, r1, 1; jnz r2, next
    sub r0, r1, r0
    ret

.wram __stdout_buffer_state 8
.wram __stdout_cache_buffer 8; .wram __stdout_cache_write_index 4
.noinit __stdout_buffer 1024
.lock __atomic_bit___stdout_buffer_lock

.leaf __open_print_sequence
    acquire zero, __atomic_bit___stdout_buffer_lock, nz, .
    ret

.leaf __transfer_cache_to_mram
    lw r0, zero, __stdout_buffer_state; add r1, r0, __stdout_buffer
    move r2, __stdout_cache_buffer; sdma r2, r1, 0
    add r0, r0, 8; sw zero, __stdout_buffer_state, r0
    sw zero, __stdout_cache_write_index, 0
    ret

.func __write_byte_and_flush_if_needed 8
    lw r1, zero, __stdout_cache_write_index; sb r1, __stdout_cache_buffer, r0
    add r1, r1, 1; sw zero, __stdout_cache_write_index, r1
    jltu r1, 8, done
    call __transfer_cache_to_mram
done:
    ret

.func __close_print_sequence 8
    call __transfer_cache_to_mram
    release zero, __atomic_bit___stdout_buffer_lock, nz, .+1
    ret

# Sends the format, then the one word that the caller left in its own frame.
.func printf 16 d14
    move r14, r0
    call __open_print_sequence
text:
    lbu r15, r14, 0; call __write_byte_and_flush_if_needed, r15
    add r14, r14, 1; jnz r15, text
    lw r14, r22, -16-12; move r15, 4
number:
    extub r0, r14; call __write_byte_and_flush_if_needed
    lsr r14, r14, 8; add r15, r15, -1, nz, number
    call __close_print_sequence
    ret

# The arithmetic helpers all branch on their operands.
.leaf __mulsi3
    move r2, r0; jgtu r0, r1, ordered
    move r2, r1; move r1, r0
ordered:
    move r0, r1; move r1, 0
again:
    mul_step d0, r2, d0, 0, z, done
    lsl r2, r2, 1; jump again
done:
    move r0, r1
    ret

# For quotients under 16.
.leaf __udiv32
    jz r1, by_zero
    move r2, r1; move r1, r0; move r0, 0
    div_step d0, r2, d0, 3, false, 0; div_step d0, r2, d0, 2, false, 0
    div_step d0, r2, d0, 1, false, 0; div_step d0, r2, d0, 0, false, 0
    ret
by_zero:
    fault 2

.leaf __muldi3
    move r4, 0; move r5, 0
again:
    and r6, r3, 1, z, even
    add r5, r5, r1; addc r4, r4, r0
even:
    add r1, r1, r1; addc r0, r0, r0
    lsr r3, r3, 1; lsl_add r3, r3, r2, 31; lsr r2, r2, 1
    or r6, r2, r3, nz, again
    move r0, r4; move r1, r5
    ret

# Like all soft float, it builds the result from its branches: no bit of the operands flows into it.
.leaf __ltsf2
    jlts r0, r1, less
    move r0, 0
    ret
less:
    move r0, -1
    ret

# For positive numbers, truncating.
.leaf __addsf3
    jgeu r0, r1, ordered
    move r2, r0; move r0, r1; move r1, r2
ordered:
    jz r1, done
    lsr r2, r0, 23; lsr r3, r1, 23; sub r3, r2, r3; jgtu r3, 24, done
    and r0, r0, 0x7fffff; or r0, r0, 0x800000; and r1, r1, 0x7fffff; or r1, r1, 0x800000
    lsr r1, r1, r3; add r0, r0, r1
    lsr r3, r0, 24, z, pack
    lsr r0, r0, 1; add r2, r2, 1
pack:
    and r0, r0, 0x7fffff; lsl_add r0, r0, r2, 23
done:
    ret
