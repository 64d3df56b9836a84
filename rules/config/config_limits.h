#pragma once

// How large a config may be. All are far above real use; they keep a hostile file from using up time or memory.

#include <cstddef>

namespace dpucheck::rules {

constexpr std::size_t kMaxConfigBytes = std::size_t{1024} * 1024;
constexpr std::size_t kMaxConfigFiles = 256;
constexpr std::size_t kMaxYamlNesting = 64;
/// Of one file with every alias written out, counting a byte for each value besides its text.
constexpr std::size_t kMaxExpandedBytes = 4 * kMaxConfigBytes;
/// Brackets, prefix operators and macros inside each other.
constexpr std::size_t kMaxExpressionNesting = 100;
/// Operators in a row.
constexpr std::size_t kMaxExpressionHeight = 1000;
/// Terms of one expression, with every macro and list written out.
constexpr std::size_t kMaxExpressionSize = 50000;
constexpr std::size_t kMaxMistakes = 200;

} // namespace dpucheck::rules
