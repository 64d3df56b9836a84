#include "simulator/dpu/rounds.h"

#include <algorithm>
#include <bit>

namespace dpucheck::simulator {

unsigned Rounds::next() {
    const Place first = due_[--count_];
    now_ = first.round;
    queued_ &= ~(1U << first.number);
    return first.number;
}

void Rounds::remove(unsigned tasklet) {
    if ((queued_ >> tasklet & 1) != 0)
        count_ = std::remove_if(due_.begin(), due_.begin() + count_,
                                [&](const Place& one) { return one.number == tasklet; }) -
                 due_.begin();
    queued_ &= ~(1U << tasklet);
    spinning_ &= ~(1U << tasklet);
}

void Rounds::queue(unsigned tasklet, std::int64_t round) {
    remove(tasklet);
    unsigned place = count_++;
    for (; place != 0 && due_[place - 1].round <= round; --place)
        due_[place] = due_[place - 1];
    due_[place] = {round, tasklet};
    queued_ |= 1U << tasklet;
}

void Rounds::spin(unsigned tasklet, unsigned lock) {
    spins_[tasklet] = {now_, lock};
    spinning_ |= 1U << tasklet;
}

void Rounds::released(unsigned lock) {
    Place first{INT64_MAX};
    for (std::uint32_t left = spinning_; left != 0; left &= left - 1) {
        const unsigned tasklet = std::countr_zero(left);
        const Place& spin = spins_[tasklet];
        const std::int64_t turn = spin.round + ((now_ - spin.round) / kRound + 1) * kRound;
        if (spin.number == lock && turn < first.round)
            first = {turn, tasklet};
    }
    if (first.round != INT64_MAX)
        queue(first.number, first.round);
}

void Rounds::take(const Course::Wake& wake) {
    if (wake.tasklet >= dpu::kMaxTasklets)
        return;
    if (wake.due == Course::Wake::kLeaves)
        remove(wake.tasklet);
    else
        queue(wake.tasklet, now_ + wake.due);
}

} // namespace dpucheck::simulator
