#include "adapters/script/packed_course.h"

namespace dpucheck::adapters {
namespace {

constexpr unsigned kBitsInByte = 7, kGoesOn = 1U << kBitsInByte, kTaskletBits = 5;

void appendNumber(std::string& out, std::uint64_t number) {
    for (; number >= kGoesOn; number >>= kBitsInByte)
        out += static_cast<char>(number | kGoesOn);
    out += static_cast<char>(number);
}

class NumberReader {
public:
    explicit NumberReader(std::string_view bytes) : rest_(bytes) {}

    std::uint64_t next() {
        std::uint64_t number = 0;
        for (unsigned shift = 0; shift < 64 && !rest_.empty(); shift += kBitsInByte) {
            const auto byte = static_cast<std::uint8_t>(rest_.front());
            rest_.remove_prefix(1);
            number |= std::uint64_t{byte % kGoesOn} << shift;
            if (byte < kGoesOn)
                return number;
        }
        isDamaged_ = true;
        return 0;
    }
    /// Gives the list the length that comes next.
    template <typename Element>
    std::vector<Element>& sized(std::vector<Element>& list) {
        const std::uint64_t count = next();
        isDamaged_ |= count > rest_.size();
        list.resize(isDamaged_ ? 0 : count);
        return list;
    }
    bool hasEndedWell() const { return rest_.empty() && !isDamaged_; }

private:
    std::string_view rest_;
    bool isDamaged_ = false;
};

} // namespace

void appendPacked(std::string& out, const simulator::Course& course) {
    appendNumber(out, course.inRounds);
    appendNumber(out, course.slices.size());
    for (const auto [tasklet, turns] : course.slices)
        appendNumber(out, turns << kTaskletBits | tasklet);
    appendNumber(out, course.wakes.size());
    for (const auto [moves, tasklet, due] : course.wakes) {
        appendNumber(out, moves << kTaskletBits | tasklet);
        appendNumber(out, static_cast<std::uint32_t>(due));
    }
    appendNumber(out, course.moments.size());
    for (const auto [cycles, instructions] : course.moments) {
        appendNumber(out, cycles);
        appendNumber(out, instructions);
    }
}

std::optional<simulator::Course> unpackedCourse(std::string_view bytes) {
    NumberReader numbers(bytes);
    const auto takeWithTasklet = [&](auto& count, auto& tasklet) {
        const std::uint64_t both = numbers.next();
        count = both >> kTaskletBits;
        tasklet = both % (1U << kTaskletBits);
    };
    simulator::Course course;
    course.inRounds = numbers.next();
    for (auto& [tasklet, turns] : numbers.sized(course.slices))
        takeWithTasklet(turns, tasklet);
    for (auto& [moves, tasklet, due] : numbers.sized(course.wakes)) {
        takeWithTasklet(moves, tasklet);
        due = static_cast<std::int32_t>(numbers.next());
    }
    for (simulator::Course::Moment& moment : numbers.sized(course.moments))
        moment = {numbers.next(), numbers.next()};
    return numbers.hasEndedWell() ? std::optional(std::move(course)) : std::nullopt;
}

} // namespace dpucheck::adapters
