#include "simulator/dpu/condition.h"

#include <array>
#include <bit>
#include <string>

namespace dpucheck::simulator {
namespace {

// The rows in which each fact is true.
constexpr std::uint64_t kAnyBit = 0xaaaaaaaaaaaaaaaa, kOverflows = 0xcccccccccccccccc, kIsLess = 0xf0f0f0f0f0f0f0f0,
                        kCarries = 0xff00ff00ff00ff00, kIsZero = 0xffff0000ffff0000, kWasZero = 0xffffffff00000000;
constexpr std::uint64_t kBothZero = kIsZero & kWasZero;
constexpr std::uint32_t kSign = 0x80000000, kAllBits = 0xffffffff;

struct Opposites {
    std::string_view name, negation;
    std::uint64_t table = 0;
    std::uint32_t ofValue = 0, ofSource = 0, ofDetail = 0;
};

constexpr auto kConditions = std::to_array<Opposites>({
    {"false", "true", 0},
    {"z", "nz", kIsZero},
    {"xz", "xnz", kBothZero},
    {"c", "nc", kCarries},
    {"ov", "nov", kOverflows},
    {"geu", "ltu", kCarries},
    {"leu", "gtu", ~kCarries | kIsZero},
    {"xleu", "xgtu", ~kCarries | kBothZero},
    {"lts", "ges", kIsLess},
    {"les", "gts", kIsLess | kIsZero},
    {"xles", "xgts", kIsLess | kBothZero},
    {"mi", "pl", kAnyBit, kSign},
    {"o", "e", kAnyBit, 1},
    {"snz", "sz", kAnyBit, 0, kAllBits},
    {"smi", "spl", kAnyBit, 0, kSign},
    {"so", "se", kAnyBit, 0, 1},
    {"sh32", "nsh32", kAnyBit, 0, 0, 32},
    {"max", "nmax", kAnyBit, 0, 0, 1},
    {"large", "small", kAnyBit, 0, 0, 0xff00},
});

} // namespace

Condition::Condition(std::string_view name) {
    for (const Opposites& pair : kConditions) {
        if (name != pair.name && name != pair.negation)
            continue;
        table_ = name == pair.name ? pair.table : ~pair.table;
        ofValue_ = pair.ofValue;
        ofSource_ = pair.ofSource;
        ofDetail_ = pair.ofDetail;
        return;
    }
    table_ = ~kAnyBit; // nc5 to nc14
    ofDetail_ = 1U << std::stoi(std::string(name.substr(2)));
}

Condition::Facts Condition::facts() const {
    const auto asks = [&](std::uint64_t fact) { return (table_ & fact) >> std::countr_zero(fact) != (table_ & ~fact); };
    return asks(kAnyBit)                                         ? Facts::All
           : asks(kOverflows) || asks(kIsLess) || asks(kWasZero) ? Facts::Signs
                                                                 : Facts::Flags;
}

} // namespace dpucheck::simulator
