#pragma once
// From the lvalues of the source to paths through the program's types.

#include "adapters/source/evidence/names.h"

namespace dpucheck::adapters {

/// Nothing unless every name in it has a known type.
std::optional<engine::AccessPath> pathOf(const FunctionNames& names, const Node& lvalue, dpu::Pc pc);
/// Nothing unless it calls one of the functions that copy or fill memory.
std::optional<engine::CopyPaths> copyPathsOf(const FunctionNames& names, const Node& call, dpu::Pc pc);
/// Whether another branch of the same `if`, `?:` or `switch` starts from the same variable. The optimiser may then
/// make one instruction of both.
bool hasRival(const SourceFile& file, const Node& expression);

} // namespace dpucheck::adapters
