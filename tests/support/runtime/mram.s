.leaf mram_read
    move r3, -1; lsr_add r3, r3, r2, 3; lsl_add r1, r1, r3, 24
    ldma r1, r0, 0
    ret

.leaf mram_write
    move r3, -1; lsr_add r3, r3, r2, 3; lsl_add r0, r0, r3, 24
    sdma r0, r1, 0
    ret

.leaf mram_read_unaligned
    and r3, r0, 7; and r0, r0, -8
    add r2, r2, r3; add r2, r2, -1; lsr r2, r2, 3; lsl_add r2, r1, r2, 24
    ldma r2, r0, 0
    add r0, r1, r3
    ret

.wram __mram_unaligned_access_buffer 192
.wram vmutex___mram_unaligned_access_virtual_locks 256
.lock hw_mutexes___mram_unaligned_access_virtual_locks 2
.wram __mram_unaligned_access_virtual_locks 12 vmutex___mram_unaligned_access_virtual_locks hw_mutexes___mram_unaligned_access_virtual_locks 1

.func mram_write_unaligned 24 d14 d16
    move r14, r0; move r15, r1; add r16, r1, r2
word:
    and r0, r15, 7, nz, partial
    sub r0, r16, r15; jltu r0, 8, partial
    sdma r14, r15, 0
    add r14, r14, 8; add r15, r15, 8; jump more
partial:
    lsr r17, r15, 3; and r17, r17, 2047
    call vmutex_lock, __mram_unaligned_access_virtual_locks, r17
    add r2, id8, __mram_unaligned_access_buffer; and r3, r15, -8
    ldma r2, r3, 0
byte:
    and r0, r15, 7; add r0, r2, r0; lbu r1, r14, 0; sb r0, 0, r1
    add r14, r14, 1; add r15, r15, 1; jeq r15, r16, flush
    and r0, r15, 7, nz, byte
flush:
    sdma r2, r3, 0
    call vmutex_unlock, __mram_unaligned_access_virtual_locks, r17
more:
    jltu r15, r16, word
    ret

# These three leave it to the DMA to drop the low bits of both addresses.
.leaf __memcpy_mw 8
    and r3, r0, 7; add r3, r22, r3
    ldma r3, r0, 0; lbu r4, r1, 0; sb r3, 0, r4; sdma r3, r0, 0
    add r0, r0, 1; add r1, r1, 1; add r2, r2, -1, nz, __memcpy_mw
    ret

.leaf __memcpy_wm 8
    and r3, r1, 7; add r3, r22, r3
    ldma r3, r1, 0; lbu r4, r3, 0; sb r0, 0, r4
    add r0, r0, 1; add r1, r1, 1; add r2, r2, -1, nz, __memcpy_wm
    ret

.leaf __memset_mram 8
    and r3, r0, 7; add r3, r22, r3
    ldma r3, r0, 0; sb r3, 0, r1; sdma r3, r0, 0
    add r0, r0, 1; add r2, r2, -1, nz, __memset_mram
    ret

# The sequential reader, with pages of 32 bytes. A reader is {buffer, MRAM page}.
.func seqread32_alloc 8
    acquire zero, __atomic_bit___heap_pointer, nz, .
    lw r0, zero, __sys_heap_pointer; sub r0, 0, r0; and r0, r0, 31; add r0, r0, 64
    call mem_alloc_nolock
    release zero, __atomic_bit___heap_pointer, nz, .+1
    add r0, r0, 31; and r0, r0, -32
    ret

.leaf seqread32_init
    and r3, r1, -32; sw r2, 0, r0; sw r2, 4, r3
    ldma r0, r3, 7
    and r1, r1, 31; add r0, r0, r1
    ret

.leaf seqread32_get
    add r0, r0, r1, nc5, done
    lw r3, r2, 4; add r3, r3, 32; sw r2, 4, r3
    lw r4, r2, 0; ldma r4, r3, 7
    add r0, r0, -32
done:
    ret
