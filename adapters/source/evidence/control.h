#pragma once
// What the statements around an expression say of when it is evaluated, and how often.

#include "adapters/source/evidence/names.h"
#include "engine/program/evidence.h"

namespace dpucheck::adapters {

/// Sets of tasklets, a bit each.
struct Reach {
    std::uint32_t never = 0;
    std::uint32_t always = ~0U;
};

/// Which of the tasklets that have come to the offset `from` in the function go on to evaluate the node.
Reach reachOf(const FunctionNames& names, const Node& node, std::size_t from);
/// `access` is an lvalue, or a call of a macro.
engine::Volatility volatilityOf(const FunctionNames& names, const Node& access, dpu::Pc pc);

} // namespace dpucheck::adapters
