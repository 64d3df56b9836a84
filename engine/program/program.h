#pragma once

#include "engine/basics.h"
#include "engine/program/type.h"

#include <array>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dpucheck::engine {

struct Variable {
    std::string name;
    const Type* type = nullptr; ///< Null without debug information.
    std::uint32_t size = 0;
    SourcePoint declared;
    std::uint32_t alignment = 0; ///< What its declaration asks for, beyond its type.

    bool is(Type::Kind kind) const { return type != nullptr && type->kind == kind; }
};

struct Global : Variable {
    Space space = Space::Wram;
    Address address = 0;
    bool runtime = false; ///< It belongs to the DPU runtime, not to the user.
};

struct PcRange {
    Pc begin = 0;
    Pc end = 0;

    bool contains(Pc pc) const { return pc >= begin && pc < end; }
};

/// A variable or parameter of a function, or of a call that was inlined into it.
struct Local : Variable {
    /// Where a value of at most 32 bits is while it has no place in the frame.
    struct Residence {
        PcRange range;
        bool isConstant = false;
        std::int64_t value = 0; ///< The constant, or the number of the register.
    };

    struct Operation {
        unsigned atom = 0;
        std::uint64_t number = 0;
    };
    /// Where any value is, as a DWARF expression.
    struct Location {
        PcRange range;
        std::vector<Operation> operations;
    };

    std::string_view function; ///< The one that declares it.
    std::vector<PcRange> scope;
    /// Its place in the frame, counted from r22 after the prologue.
    std::optional<std::int32_t> frameOffset;
    /// The frame holds its value all through its scope, not just at some instructions.
    bool alwaysInFrame = false;
    std::vector<Residence> residences;
    std::vector<Location> locations;

    bool isInScope(Pc pc) const {
        return std::ranges::any_of(scope, [&](PcRange range) { return range.contains(pc); });
    }
};

struct Function {
    std::string name;
    PcRange code;
    std::optional<std::uint32_t> frameSize; ///< From `.stack_sizes`.
    bool runtime = false;
    SourcePoint declared;
    std::vector<Local> locals;

    /// In doubt it is.
    bool isOptimised() const;
};

/// One level of source at an instruction: a function, and the place in it.
struct Scope {
    std::string_view function;
    SourcePoint at;
    bool runtime = false;
    SourcePoint declared; ///< Of the function.
};

struct Slot {
    std::uint64_t word = 0;
    const Function* function = nullptr; ///< Null for code outside every function symbol.
    /// Innermost inlined call first, `function` last. Without debug information: `function` alone, at line 0.
    std::vector<Scope> scopes;
    bool hasLine = false;   ///< Otherwise its scopes have the line of the code before.
    bool startsRow = false; ///< Of the line table. Otherwise it may only have inherited its place.

    /// The innermost scope that is the user's own code, if any.
    const Scope* userScope() const {
        for (const Scope& scope : scopes)
            if (!scope.runtime)
                return &scope;
        return nullptr;
    }
};

/// What an executable says about itself. Adapters fill it; it is then shared, unchanged, by all replays.
struct Program {
    struct Stack {
        Address base = 0;
        std::uint32_t size = 0; ///< 0 for a tasklet that the program does not use.
    };
    struct LockSymbol {
        std::string name;
        std::uint32_t bit = 0;
        std::uint32_t count = 1;
    };

    Program() = default;
    Program(const Program&) = delete; // Its parts point at each other.
    Program& operator=(const Program&) = delete;

    std::string name;       ///< Of its file.
    std::vector<Slot> code; ///< By pc; at most kIramSlots.
    std::vector<Function> functions;
    /// Every WRAM and MRAM object with a size, in order of space and address. All lie inside their memory.
    std::vector<Global> globals;
    std::vector<LockSymbol> locks;          ///< The objects of `.atomic`.
    std::array<Stack, kMaxTasklets> stacks; ///< All lie inside WRAM.
    std::vector<std::uint8_t> data;         ///< The loaded WRAM image, from address 0.
    Span hostVariables;                     ///< `.data.__sys_host`.
    Span cacheSlots;                        ///< `__sw_cache_buffer`, through which implicit MRAM access goes.
    Address heapStart = 0;
    Address mramHeapStart = 0;
    std::optional<Pc> exit; ///< `__sys_end`.

    std::vector<std::string> files; ///< As recorded, joined with their compilation folder.
    bool hasDebugInfo = false;      ///< The user's code has a line table.
    std::string debugDamage;        ///< Why its debug information was left out, if it was.
    std::deque<Type> types;         ///< Storage for the pointers above.
    std::deque<std::string> names;  ///< Storage for the views above.

    /// Of an enumerator, or `NR_TASKLETS`.
    std::optional<std::int64_t> constantNamed(std::string_view wanted) const;
    unsigned taskletCount() const;
    /// Whether any call of the function was.
    bool isInlined(std::string_view function) const;
    /// Whether any structure has a volatile member of that name.
    bool hasVolatileMember(std::string_view wanted) const;
    const Function* findFunction(std::string_view wanted) const;
    const Global* findGlobal(std::string_view wanted) const;
    const Global* globalAt(Space space, Address address) const;
};

/// How C names the `size` bytes at `offset` of a variable: `table[5]`, `query.invert`, `rows[1][3]`.
/// An offset outside an array gives an index outside it.
std::string pathWithin(const Variable& variable, std::int64_t offset, std::uint32_t size);

} // namespace dpucheck::engine
