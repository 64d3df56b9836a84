#include "base/ladder.h"

#include <doctest/doctest.h>

namespace dpucheck::base {

TEST_CASE("a ladder makes a walk backward cost few replays, within its room") {
    constexpr std::uint64_t kSteps = 1024;
    const auto stepsPlayedWith = [](std::size_t room) {
        Ladder<std::uint64_t> ladder(1, room);
        std::uint64_t played = 0;
        for (std::uint64_t goal = kSteps; goal != 0; --goal) {
            ladder.aim(0, goal);
            std::uint64_t here = ladder.top() != nullptr ? ladder.top()->state : 0;
            REQUIRE(here <= goal);
            played += goal - here;
            while ((here = ladder.nextStop(here, goal)) != goal)
                ladder.add({here, 1, here});
        }
        return played;
    };
    CHECK(stepsPlayedWith(16) < 8 * kSteps);
    CHECK(stepsPlayedWith(2) > 8 * kSteps);
}

} // namespace dpucheck::base
