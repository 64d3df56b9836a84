#pragma once

#include "rules/fields/fields.h"
#include "server/config_assist/outline.h"

namespace dpucheck::server {

/// What an expression has, and wants, at one of its bytes.
struct ExpressionCursor {
    enum class Wants : std::uint8_t { Nothing, Operand, Operator, Format, StringContent };

    Wants wants = Wants::Nothing;
    std::size_t begin = 0; ///< Of the word there.
    std::size_t end = 0;
    bool isFirst = false;                   ///< No word comes before it.
    const rules::Field* compared = nullptr; ///< The enumerated field that the word is compared with.
};

/// `scalar` holds the byte at `offset`. In a template, only what is between braces is an expression.
ExpressionCursor expressionCursor(std::string_view text, const OutlineNode& scalar, std::size_t offset,
                                  bool isTemplate);

} // namespace dpucheck::server
