#pragma once
// What the statements around an expression say of when it is evaluated, and what for.

#include "adapters/source/names.h"
#include "engine/program/evidence.h"

namespace dpucheck::adapters {

enum class Reach : std::uint8_t { Never, Perhaps, Always };

/// Whether a tasklet that has come to the offset `from` in the function goes on to evaluate the node.
Reach reachOf(const FunctionNames& names, const Node& node, std::size_t from, int tasklet);
/// `access` is an lvalue, or a call of a macro.
engine::Sharing sharingOf(const FunctionNames& names, const Node& access, engine::Pc pc);

} // namespace dpucheck::adapters
