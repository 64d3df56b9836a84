#pragma once

#include "rules/config/yaml_tree.h"
#include "rules/language/expression.h"

namespace dpucheck::rules {

struct FunctionInfo {
    std::string_view name;
    std::string_view signature;
    std::string_view doc;
};

/// The functions that an expression can call.
std::span<const FunctionInfo> functionTable();

/// Turns the texts of a config into expressions and templates. It knows the config's macros and lists.
/// Whatever is wrong goes to `mistakes`, and gives an expression of the type `Invalid`, never null.
class Compiler {
public:
    explicit Compiler(Mistakes& mistakes) : mistakes_(mistakes) {}

    /// A later definition of a name replaces an earlier one. The nodes must outlive the compiler.
    void defineMacro(const YamlNode& name, const YamlNode& body);
    void defineList(const YamlNode& name, const YamlNode& items);
    /// Finds the mistakes in macros that nothing uses, too.
    void checkMacros();

    /// Without an `event`, the fields of all are accepted.
    ExpressionPtr compile(const YamlNode& node, std::optional<engine::EventKind> event, ValueType type);
    Template compileTemplate(const YamlNode& node, std::optional<engine::EventKind> event);

private:
    friend class Parser;
    struct Definition {
        const YamlNode* body = nullptr;
        ExpressionPtr value;
        bool compiling = false;
    };

    bool checkName(const YamlNode& name);
    ExpressionPtr compileAny(const YamlNode& node, std::optional<engine::EventKind> event);
    const ExpressionPtr& valueOf(Definition& definition);

    Mistakes& mistakes_;
    std::map<std::string, Definition, std::less<>> definitions_;
    std::size_t nesting_ = 0;
};

} // namespace dpucheck::rules
