#include "simulator/time/due_queue.h"

#include <doctest/doctest.h>
#include <map>
#include <random>

namespace dpucheck::simulator {

TEST_CASE("tasklets leave the queue by round and then by arrival, however long the run") {
    for (const Ticks longestWait : {Ticks{3}, Ticks{1} << 23}) {
        std::mt19937_64 random(5);
        DueQueue queue;
        std::multimap<Ticks, unsigned> plain;
        const auto add = [&](Ticks round, unsigned tasklet) {
            queue.add({round, tasklet});
            plain.emplace(round, tasklet);
        };
        const unsigned tasklets = longestWait == 3 ? dpu::kMaxTasklets : 2;
        for (unsigned tasklet = 0; tasklet < tasklets; ++tasklet)
            add(0, tasklet);
        bool isInOrder = true;
        for (int slice = 0; slice < 70'000 && isInOrder; ++slice) {
            const auto [round, tasklet] = *plain.begin();
            isInOrder = queue.first().round == round && queue.first().tasklet == tasklet;
            queue.remove(tasklet);
            plain.erase(plain.begin());
            add(round + static_cast<Ticks>(random() % longestWait), tasklet);
        }
        CHECK(isInOrder);
    }
}

} // namespace dpucheck::simulator
