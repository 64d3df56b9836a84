.leaf mutex_lock
    acquire r0, 0, nz, .
    ret

.leaf mutex_unlock
    release r0, 0, nz, .+1
    ret

# A pool is {first bit, mask}.
.leaf mutex_pool_lock
    lw r2, r0, 4; and r1, r1, r2; lw r0, r0, 0; add r0, r0, r1
    acquire r0, 0, nz, .
    ret

.leaf mutex_pool_unlock
    lw r2, r0, 4; and r1, r1, r2; lw r0, r0, 0; add r0, r0, r1
    release r0, 0, nz, .+1
    ret

# A set of virtual mutexes is {lock bytes, first bit, mask}.
.leaf vmutex_lock
    lsr r2, r1, 3; lw r3, r0, 0; add r3, r3, r2
    lw r4, r0, 8; and r2, r2, r4; lw r4, r0, 4; add r2, r4, r2
    and r1, r1, 7; lsl r1, one, r1
retry:
    acquire r2, 0, nz, .
    lbu r4, r3, 0; or r5, r4, r1; sb r3, 0, r5
    release r2, 0, nz, .+1
    nop; nop
    jeq r4, r5, retry
    ret

.leaf vmutex_unlock
    lsr r2, r1, 3; lw r3, r0, 0; add r3, r3, r2
    lw r4, r0, 8; and r2, r2, r4; lw r4, r0, 4; add r2, r4, r2
    and r1, r1, 7; lsl r1, one, r1
    acquire r2, 0, nz, .
    lbu r4, r3, 0; andn r4, r1, r4; sb r3, 0, r4
    release r2, 0, nz, .+1
    ret

# Barriers and semaphores are the bytes {last waiter or 255, count, initial count, lock bit}.
# The table links each waiter to the one before.
.wram __sys_wq_table 24

.leaf barrier_wait
    lbs r1, r0, 3; acquire r1, 0, nz, .
    lbu r2, r0, 1; lbu r3, r0, 0
    add r2, r2, -1, z, last
    sb r0, 1, r2; sb id, __sys_wq_table, r3; move r4, id; sb r0, 0, r4
    release r1, 0, nz, .+1
    stop false, 0
    ret
last:
    jeq r3, 255, done
    resume r3, 0, nz, .
    lbu r3, r3, __sys_wq_table
    jump last
done:
    sb r0, 0, -1; lbu r2, r0, 2; sb r0, 1, r2
    release r1, 0, nz, .+1
    ret

.leaf sem_take
    lbs r1, r0, 3; acquire r1, 0, nz, .
    lbs r2, r0, 1; add r2, r2, -1; sb r0, 1, r2
    jlts r2, 0, wait
    release r1, 0, nz, .+1
    ret
wait:
    lbu r3, r0, 0; sb id, __sys_wq_table, r3; move r4, id; sb r0, 0, r4
    release r1, 0, nz, .+1
    stop false, 0
    ret

.leaf sem_give
    lbs r1, r0, 3; acquire r1, 0, nz, .
    lbs r2, r0, 1; add r2, r2, 1; sb r0, 1, r2
    lbu r3, r0, 0; jeq r3, 255, done
    lbu r4, r3, __sys_wq_table; sb r0, 0, r4
    resume r3, 0, nz, .
done:
    release r1, 0, nz, .+1
    ret

# A notifier's byte is 0, or 1 plus the tasklet that came first.
.wram __handshake_array 24
.lock __atomic_bit___handshake 24

.leaf handshake_notify
    acquire id, __atomic_bit___handshake, nz, .
    lbu r1, id, __handshake_array; jnz r1, second
    add r1, id, 1; sb id, __handshake_array, r1
    release id, __atomic_bit___handshake, nz, .+1
    stop false, 0
    ret
second:
    sb id, __handshake_array, 0; resume r1, -1, nz, .
    release id, __atomic_bit___handshake, nz, .+1
    ret

.leaf handshake_wait_for
    acquire r0, __atomic_bit___handshake, nz, .
    lbu r1, r0, __handshake_array; jnz r1, second
    add r1, id, 1; sb r0, __handshake_array, r1
    release r0, __atomic_bit___handshake, nz, .+1
    stop false, 0
    ret
second:
    sb r0, __handshake_array, 0; resume r1, -1, nz, .
    release r0, __atomic_bit___handshake, nz, .+1
    ret
