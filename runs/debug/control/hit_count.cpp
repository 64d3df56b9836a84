#include "debug/control/hit_count.h"

#include "base/error.h"
#include "base/text.h"

#include <charconv>

namespace dpucheck::debug {

HitCount::HitCount(std::string_view text) {
    std::string bare(text);
    std::erase(bare, ' ');
    const std::string sign = bare.substr(0, bare.find_first_not_of("<=>%"));
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(bare.data() + sign.size(), bare.data() + bare.size(), number);
    const auto refusal = [&] {
        return base::Error(base::concat('`', text, "` is no hit count; write one as 5, >= 5, < 5 or % 5"));
    };
    if (error != std::errc() || end != bare.data() + bare.size() || number == UINT64_MAX ||
        (number == 0 && !sign.starts_with('>')))
        throw refusal();
    if (sign.empty() || sign == "=" || sign == "==")
        first_ = last_ = number;
    else if (sign == ">" || sign == ">=")
        first_ = number + (sign == ">" ? 1 : 0);
    else if (sign == "<" || sign == "<=")
        last_ = number - (sign == "<" ? 1 : 0);
    else if (sign == "%")
        every_ = number;
    else
        throw refusal();
}

} // namespace dpucheck::debug
