#pragma once
// What the source says of an access, which optimised code no longer shows: the row or member that it means.

#include "engine/program/program.h"

#include <memory>

namespace dpucheck::engine {

struct NamedVariable {
    const Variable* variable = nullptr;
    bool isLocal = false;

    explicit operator bool() const { return variable != nullptr; }
    const Global* global() const { return isLocal ? nullptr : static_cast<const Global*>(variable); }
    const Local* local() const { return isLocal ? static_cast<const Local*>(variable) : nullptr; }
};

struct AccessPath;

/// A subscript of the form `constant[me()] + term`, where the term is an integer in a variable or a part of one.
struct Subscript {
    std::array<std::int32_t, kMaxTasklets> constant{};
    std::shared_ptr<const AccessPath> term;

    bool isFixed() const { return !term && std::ranges::count(constant, constant[0]) == kMaxTasklets; }
};

/// An lvalue, from its variable or else from the last pointer that it goes through.
struct AccessPath {
    struct Step {
        const Type* whole = nullptr; ///< Null for the subscript of a pointer.
        const Type* type = nullptr;
        const Type::Member* member = nullptr; ///< Null for a subscript.
        std::optional<Subscript> subscript;   ///< If it can be worked out.
        bool isConstant = false;              ///< The subscript names no variable, though its value may be unknown.

        bool isFixed() const { return member != nullptr || (subscript && subscript->isFixed()); }
        bool isZero() const { return subscript && subscript->isFixed() && subscript->constant[0] == 0; }
    };

    NamedVariable root;
    NamedVariable pointer;      ///< Without a root: the variable that points there, if it is one.
    bool throughMember = false; ///< The pointer is a member or an element.
    const Type* top = nullptr;  ///< Of the root, or of what the pointer points at.
    std::vector<Step> steps;
    std::string text; ///< As the source has it.
    bool isVolatile = false;
    /// The instruction is known to be this access. The optimiser lends places to others, and merges branches.
    bool isCertain = false;
    bool isInMacro = false; ///< Then the loads of its subscripts have the same place.

    /// Goes on to an element of an array, or to what a pointer points at. False if it is neither.
    bool addElement(const std::optional<Subscript>& subscript, bool namesNoVariable);
    bool addMember(std::string_view name);

    const Type* type() const { return steps.empty() ? top : steps.back().type; }
    bool isConstant() const {
        return std::ranges::all_of(steps, [](const Step& step) { return step.member || step.isConstant; });
    }
    /// From the start of `top`, as far as members and fixed subscripts tell.
    std::int64_t fixedOffset() const {
        std::int64_t offset = 0;
        for (const Step& step : steps)
            if (step.member)
                offset += step.member->offset;
            else if (step.subscript && step.subscript->isFixed())
                offset += std::int64_t{step.subscript->constant[0]} * step.type->size;
        return offset;
    }
};

/// A call of `mram_read`, `memcpy` or their like.
struct CopyPaths {
    /// Where its first two arguments point. The last step is a subscript, though the source may leave out a `[0]`.
    std::array<std::optional<AccessPath>, 2> arguments;
    bool hasConstantSize = false;
    bool isDma = false; ///< Then the second argument is written, and not the first.
};

/// What the source says of the instruction in one slot. A compiler's DMA for an MRAM lvalue has an `access`.
struct SourceAccess {
    std::optional<AccessPath> access;
    std::optional<CopyPaths> copy;
};

} // namespace dpucheck::engine
