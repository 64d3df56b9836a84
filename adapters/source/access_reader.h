#pragma once

#include "adapters/source/control.h"

#include <functional>

namespace dpucheck::adapters {

/// Finds the expression behind each load, store and DMA of a program. Thread-safe. See engine::SourceEvidence.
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

    const engine::SourceAccess& accessAt(engine::Pc pc);
    engine::Sharing sharingAt(engine::Pc pc);
    unsigned roundedBitsAt(engine::Pc pc);
    bool isSpeculated(engine::Pc pc, const engine::Global& global, std::uint32_t offset, int tasklet);
    /// For an access to a global that the optimiser has moved, and left without a place: what it most likely is.
    std::optional<Expression> originOfMoved(engine::Pc pc, const engine::Global& global, std::int64_t offset);

private:
    /// A place in the source, in a function that parsed.
    struct Place {
        const FunctionNames* names = nullptr;
        const Node* token = nullptr;
        bool isExact = false; ///< Else only its line is known.
    };
    /// A use of a global, and an instruction of the same copy of its function.
    struct Use : Expression {
        const FunctionNames* names;
        engine::Pc neighbour;
        std::size_t level; ///< In the scopes of that instruction.
        bool isPinpointed; ///< Its constant subscripts lead to the very bytes.
    };

    Place placeOf(const engine::SourcePoint& point);
    /// The lvalue or the call that the instruction has its place from.
    const Node* expressionOf(engine::Pc pc, const Place& place) const;
    engine::SourceAccess read(engine::Pc pc);
    bool isFirstAccessOfRow(engine::Pc pc) const;
    bool isMoved(engine::Pc pc, const engine::Global& global);
    /// Those in the machine function of `pc` that no instruction has the place of.
    std::vector<Use> usesWithoutCode(engine::Pc pc, const engine::Global& global, std::int64_t offset);
    Reach reachOf(const Use& use, const Place& from, int tasklet);

    const engine::Program& program_;
    Open open_;
    std::mutex mutex_;
    std::map<const Node*, FunctionNames> functions_;
    std::map<engine::Pc, engine::SourceAccess> accesses_;
};

} // namespace dpucheck::adapters
