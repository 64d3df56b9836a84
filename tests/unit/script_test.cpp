#include "adapters/script/packed_course.h"
#include "adapters/script/seekable_repeat.h"

#include <doctest/doctest.h>
#include <random>

namespace dpucheck::test {

TEST_CASE("a script gives the same records from any offset, however few marks it keeps") {
    std::mt19937_64 random(3);
    for (const std::string run : {"locks", "seeded", "counter", "packed", "packed-seeded"}) {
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

TEST_CASE("a packed course keeps its extremes, and is refused if it is cut or goes on") {
    using simulator::Course;
    const Course course{
        {{23, 255}, {0, 0}}, UINT32_MAX, {{UINT16_MAX, 23, Course::Wake::kLeaves}, {0, 0, -1}}, {{UINT64_MAX, 0}}};
    std::string bytes;
    adapters::appendPacked(bytes, course);
    const Course back = adapters::unpackedCourse(bytes).value_or(Course());
    const auto bytesOf = [](const auto& list) { return base::textOfBytes(std::as_bytes(std::span(list))); };
    CHECK(back.inRounds == course.inRounds);
    CHECK(bytesOf(back.slices) == bytesOf(course.slices));
    CHECK(bytesOf(back.wakes) == bytesOf(course.wakes));
    CHECK(bytesOf(back.moments) == bytesOf(course.moments));
    for (std::size_t size = 0; size < bytes.size(); ++size)
        CHECK_FALSE(adapters::unpackedCourse(bytes.substr(0, size)));
    CHECK_FALSE(adapters::unpackedCourse(bytes + '\0'));
    CHECK_FALSE(adapters::unpackedCourse("\1\xff\xff\xff\xff\xff\xff\1"));
}

} // namespace dpucheck::test
