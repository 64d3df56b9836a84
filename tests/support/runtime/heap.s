.wram __sys_heap_pointer 4 __sys_heap_pointer_reset
.lock __atomic_bit___heap_pointer

.leaf mem_alloc_nolock
    lw r1, zero, __sys_heap_pointer
    add r1, r1, 7; and r1, r1, -8
    add r2, r1, r0
    lbu r3, r2, -1                  # faults if the heap is full
    sw zero, __sys_heap_pointer, r2
    move r0, r1
    ret

.func mem_alloc 8
    acquire zero, __atomic_bit___heap_pointer, nz, .
    call mem_alloc_nolock
    release zero, __atomic_bit___heap_pointer, nz, .+1
    ret

.leaf mem_reset
    acquire zero, __atomic_bit___heap_pointer, nz, .
    move r0, __sys_heap_pointer_reset; sw zero, __sys_heap_pointer, r0
    release zero, __atomic_bit___heap_pointer, nz, .+1
    ret

.lock __atomic_bit___fsb_lock

# Both arguments are under 256, and the block size is a multiple of 8.
.func fsb_alloc 16 d14
    move r14, r0; mul_ul_ul r15, r0, r1
    add r0, r15, 4; call mem_alloc
    move r1, 0
    add r2, r0, r15
link:
    sw r0, 0, r1; move r1, r0
    add r0, r0, r14; jltu r0, r2, link
    sw r2, 0, r1
    move r0, r2
    ret

.leaf fsb_get
    acquire zero, __atomic_bit___fsb_lock, nz, .
    lw r1, r0, 0; jz r1, done
    lw r2, r1, 0; sw r0, 0, r2
done:
    release zero, __atomic_bit___fsb_lock, nz, .+1
    move r0, r1
    ret

.leaf fsb_free
    acquire zero, __atomic_bit___fsb_lock, nz, .
    lw r2, r0, 0; sw r1, 0, r2; sw r0, 0, r1
    release zero, __atomic_bit___fsb_lock, nz, .+1
    ret

# Every buddy block is 64 bytes, and has one byte in the map before the arena. The highest free one is taken.
.lock __atomic_bit___buddy_lock
.wram __buddy_map 4; .wram __buddy_blocks 4

.func buddy_init 16 d14
    lsr r14, r0, 6; sw zero, __buddy_blocks, r14
    add r0, r0, r14; call mem_alloc
    sw zero, __buddy_map, r0
    call memset, r0, 0, r14
    release zero, __atomic_bit___buddy_lock, nz, .+1
    ret

.leaf safe_buddy_alloc
    lw r1, zero, __buddy_map; lw r2, zero, __buddy_blocks
    add r5, r1, r2
next:
    move r0, 0; add r2, r2, -1, mi, done
    add r3, r1, r2; lbu r4, r3, 0; jnz r4, next
    sb r3, 0, 1
    lsl_add r0, r5, r2, 6
done:
    ret

.leaf safe_buddy_free
    lw r1, zero, __buddy_map; lw r2, zero, __buddy_blocks
    add r3, r1, r2; sub r0, r0, r3; lsr r0, r0, 6
    jgeu r0, r2, done
    add r1, r1, r0; sb r1, 0, 0
done:
    ret

.func buddy_alloc 8
    acquire zero, __atomic_bit___buddy_lock, nz, .
    call safe_buddy_alloc
    release zero, __atomic_bit___buddy_lock, nz, .+1
    ret

.func buddy_free 8
    acquire zero, __atomic_bit___buddy_lock, nz, .
    call safe_buddy_free
    release zero, __atomic_bit___buddy_lock, nz, .+1
    ret

.func buddy_realloc 16 d14
    move r14, r0; move r15, r1
    acquire zero, __atomic_bit___buddy_lock, nz, .
    call safe_buddy_free
    call safe_buddy_alloc, r15
    jeq r0, r14, done
    call memcpy, r0, r14, 64
done:
    release zero, __atomic_bit___buddy_lock, nz, .+1
    ret
