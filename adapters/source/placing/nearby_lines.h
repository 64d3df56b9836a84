#pragma once

#include "engine/program/program.h"

#include <utility>

namespace dpucheck::adapters {

/// The line of the nearest code of the same function that `suits`.
template <typename Predicate>
std::optional<engine::SourcePoint> nearestLine(const engine::Program& program, dpu::Pc pc, const engine::Scope& scope,
                                               Predicate suits) {
    const engine::Function* function = program.code[pc].function;
    for (int distance = 1; function && distance < function->code.end - function->code.begin; ++distance)
        for (const int other : {pc + distance, pc - distance})
            if (other >= 0 && function->code.contains(other) && std::cmp_less(other, program.code.size()))
                for (const engine::Scope& near : program.code[other].scopes)
                    if (near.function == scope.function && near.at.line != 0 && suits(near.at))
                        return engine::SourcePoint{near.at.file, near.at.line, 0};
    return std::nullopt;
}

/// Code that the optimiser merged from several lines has none of its own.
inline engine::SourcePoint lineNear(const engine::Program& program, dpu::Pc pc, const engine::Scope& scope) {
    const engine::Function* function = program.code[pc].function;
    if (scope.at.line != 0 || !function)
        return scope.at;
    return nearestLine(program, pc, scope, [](const engine::SourcePoint&) { return true; })
        .value_or(engine::SourcePoint{function->declared.file, function->declared.line, 0});
}

} // namespace dpucheck::adapters
