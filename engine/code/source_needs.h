#pragma once

#include "dpu/isa/instruction.h"
#include "engine/program/program.h"

namespace dpucheck::engine {

/// Which instructions of a program may hold a bug that only the source would show, going by its types.
class SourceNeeds {
public:
    explicit SourceNeeds(const Program& program);

    bool at(Pc pc, const Instruction& instruction) const;

private:
    const Program& program_;
    bool hasInnerArrays_ = false; ///< Rows, or members that are arrays.
    std::vector<const Global*> arrays_;
};

} // namespace dpucheck::engine
