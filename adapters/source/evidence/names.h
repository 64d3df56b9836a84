#pragma once

#include "adapters/source/syntax/source_file.h"
#include "engine/program/access_path.h"

#include <set>

namespace dpucheck::adapters {

/// The identifier in the declarator of the local or parameter that `identifier` names; null for any other name. With a
/// `name`, it is what that would name there.
const Node* declaratorOf(const SourceFile& file, const Node& identifier, std::string_view name = "");
/// The identifier that a declarator declares, if any.
const Node* nameInDeclarator(const Node& declarator);
/// The names that the code below `top` may change: by assignment, through their address, in assembly or in a macro.
/// The `harmless` call of a macro is known to change none of its arguments.
std::set<std::string_view> namesChangedIn(const SourceFile& file, const Node& top, const Node* harmless = nullptr);
/// Of a literal such as `0x10u` or `'a'`.
std::optional<std::int64_t> integerOf(std::string_view literal);

/// What the expressions of one function mean in a program, as far as that is known without running it.
class FunctionNames {
public:
    /// By tasklet.
    using Values = std::array<std::optional<std::int64_t>, dpu::kMaxTasklets>;

    FunctionNames(const SourceFile& file, const Node& function, const engine::Program& program)
        : file_(file), program_(program), changed_(namesChangedIn(file, function)) {}

    const SourceFile& file() const { return file_; }
    const engine::Program& program() const { return program_; }
    /// `pc` picks among the copies of a function that was inlined.
    engine::NamedVariable variableOf(const Node& identifier, dpu::Pc pc, std::string_view name = "") const;
    /// Works out literals, macros, `me()`, and the locals that are set once from those.
    Values valuesOf(const Node& expression) const { return valuesOf(file_, expression, 0); }
    /// Whether it depends on no variable.
    bool isConstant(const Node& expression, unsigned depth = 0) const;
    /// Null if the variable has none, or may change.
    const Node* soleValueOf(const Node& identifier) const;

private:
    Values valuesOf(const SourceFile& file, const Node& expression, unsigned depth) const;
    Values valuesOfName(const SourceFile& file, const Node& identifier, unsigned depth) const;

    const SourceFile& file_;
    const engine::Program& program_;
    std::set<std::string_view> changed_;
};

} // namespace dpucheck::adapters
