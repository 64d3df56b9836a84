#pragma once

#include "adapters/source/evidence/control.h"

#include <functional>

namespace dpucheck::adapters {

/// Finds the expression behind each load, store and DMA of a program.
class AccessReader {
public:
    /// Null if the file is missing, or is not what was compiled.
    using Open = std::function<const SourceFile*(const engine::SourcePoint& point)>;
    /// An expression, in `program.files[file]`.
    struct Expression {
        std::uint32_t file = 0;
        const Node* node = nullptr;
    };

    AccessReader(const engine::Program& program, Open open) : program_(program), open_(std::move(open)) {}

    /// All but its mentions, and whether its source is absent. The instruction has a user scope and a function.
    engine::SlotEvidence evidenceAt(dpu::Pc pc);
    /// For an access to a global that the optimiser has moved, and left without a place: what it most likely is.
    std::optional<Expression> originOfMoved(dpu::Pc pc, const engine::Global& global, std::int64_t offset);

private:
    /// A place in the source, in a function that parsed.
    struct Place {
        const FunctionNames* names = nullptr;
        const Node* token = nullptr;
        bool isExact = false; ///< Else only its line is known.
    };
    /// A use of a global, and an instruction of the same copy of its function.
    struct Use : Expression {
        const engine::Global* global;
        const FunctionNames* names;
        dpu::Pc neighbour;
        std::size_t level; ///< In the scopes of that instruction.
        bool isPinpointed; ///< Its constant subscripts lead to the very bytes.
        dpu::Span bytes;   ///< Those that it may mean, from the start of the variable.
    };

    Place placeOf(const engine::SourcePoint& point);
    /// The lvalue or the call that the instruction has its place from.
    const Node* expressionOf(dpu::Pc pc, const Place& place) const;
    engine::SourceAccess read(dpu::Pc pc);
    bool isFirstAccessOfRow(dpu::Pc pc) const;
    engine::Volatility volatilityAt(dpu::Pc pc);
    unsigned roundedBitsAt(dpu::Pc pc);
    engine::Speculation speculationAt(dpu::Pc pc);
    /// If the optimiser may have moved the access there from elsewhere: the names that its place spells.
    std::optional<std::vector<std::string>> namesIfMoved(dpu::Pc pc);
    /// Those reads or writes in a machine function that no instruction has the place of.
    const std::vector<Use>& usesWithoutCode(const engine::Function& function, bool writes);
    /// The tasklets that come to it for sure.
    std::uint32_t reaching(const Use& use, const Place& from);

    const engine::Program& program_;
    Open open_;
    std::map<const Node*, FunctionNames> functions_;
    std::map<std::pair<const engine::Function*, bool>, std::vector<Use>> uses_;
};

} // namespace dpucheck::adapters
