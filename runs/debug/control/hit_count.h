#pragma once

#include <cstdint>
#include <string_view>

namespace dpucheck::debug {

/// Which of a breakpoint's hits count, by their number from 1: `5`, `== 5`, `> 5`, `>= 5`, `< 5`, `<= 5` or `% 5`.
class HitCount {
public:
    /// Throws Error.
    explicit HitCount(std::string_view text);

    bool admits(std::uint64_t number) const { return number >= first_ && number <= last_ && number % every_ == 0; }
    bool admitsAnyAfter(std::uint64_t number) const { return number < last_; }

private:
    std::uint64_t first_ = 1, last_ = UINT64_MAX, every_ = 1;
};

} // namespace dpucheck::debug
