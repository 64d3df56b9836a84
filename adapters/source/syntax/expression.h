#pragma once

// Widens the one token that debug information names to the expression that a reader would blame.

#include "adapters/source/syntax/syntax.h"
#include "engine/program/program.h"

#include <cstdint>

namespace dpucheck::adapters {

/// What the instruction at a token does.
enum class Focus : std::uint8_t {
    Any,
    Read,
    Write,
    Call, ///< It calls a function, or is inside the runtime.
    Use,  ///< It relies on a value.
};

Focus focusOf(const engine::Slot& slot);

/// Null if the token belongs to no expression, or to one that did not parse.
const Node* expressionAt(const Node& token, Focus focus);

/// The identifier that an access starts from: `a` in `a[i].x` and in `*(char*)a`. Null for `*(a + b)`.
const Node* rootOf(const Node& expression);

const Node& withoutParentheses(const Node& expression);

/// The innermost statement or declaration around a node. The header of a loop or an `if` belongs to that statement.
const Node& statementOf(const Node& node);

/// Whether a node is a block, or a statement that a loop, `if` or `switch` controls.
bool isBody(const Node& node);

const Node* functionOf(const Node& node);

/// Whether it is a subscript, a member or a dereference.
bool isLvalue(const Node& node);
bool isOnlyWritten(const Node& lvalue);

} // namespace dpucheck::adapters
