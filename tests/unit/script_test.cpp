#include "adapters/script/seekable_repeat.h"

#include <doctest/doctest.h>
#include <random>

namespace dpucheck::test {

TEST_CASE("a script gives the same records from any offset, however few marks it keeps") {
    std::mt19937_64 random(3);
    for (const std::string run : {"locks", "seeded", "counter"}) {
        const std::string script = TEST_DATA "/formats/run-2-" + run + "/trace-0000-00.zst";
        std::string whole;
        adapters::RepeatedTrace straight(script);
        for (std::span<const std::byte> bytes = straight.next(); !bytes.empty(); bytes = straight.next())
            whole += base::textOfBytes(bytes);
        for (const std::size_t room : {std::size_t{0}, std::size_t{300} << 10, std::size_t{1} << 30}) {
            adapters::SeekableRepeat seekable(script, {.interval = 1, .roomForMarks = room, .roomForLatest = 0});
            for (int round = 0; round < 30; ++round) {
                const std::size_t offset = random() % whole.size();
                const std::string_view found = base::textOfBytes(seekable.at(offset));
                REQUIRE_FALSE(found.empty());
                REQUIRE(whole.compare(offset, found.size(), found) == 0);
            }
            CHECK(seekable.at(whole.size()).empty());
        }
    }
}

} // namespace dpucheck::test
