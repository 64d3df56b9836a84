#pragma once

#include "dpu/isa/instruction.h"

#include <vector>

namespace dpucheck::debug {

/// A function keeps the registers from this one to r22 for its caller.
constexpr unsigned kFirstSavedRegister = 14;

/// Where a function may go on after this instruction. A call returns; an indirect jump leads nowhere that is known.
inline std::vector<dpu::Pc> successorsOf(const dpu::Instruction& instruction, dpu::Pc pc) {
    const auto next = static_cast<dpu::Pc>(pc + 1);
    if (instruction.conditionUse == dpu::Instruction::Use::Jump && instruction.branches())
        return instruction.test == dpu::Test::Constant && instruction.opcode < dpu::Opcode::Load
                   ? std::vector{instruction.target}
                   : std::vector{next, instruction.target};
    if (instruction.opcode != dpu::Opcode::Call || instruction.destination != dpu::kNoRegister)
        return {next};
    if (instruction.left.reg == dpu::kZeroRegister && instruction.right.reg == dpu::kZeroRegister)
        return {static_cast<dpu::Pc>(instruction.offset)};
    return {};
}

} // namespace dpucheck::debug
