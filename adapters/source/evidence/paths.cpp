#include "adapters/source/evidence/paths.h"

#include "adapters/source/syntax/expression.h"
#include "dpu/runtime/functions.h"

namespace dpucheck::adapters {
namespace {

using engine::AccessPath, engine::Subscript, engine::Type;
using MaybePath = std::optional<AccessPath>;
using Kind = Type::Kind;

constexpr unsigned kLongestPath = 32;

std::string_view signOf(const Node& node) {
    return node.child("operator") ? node.child("operator")->type : "";
}

/// Of a subscript that follows from `me()` and constants.
std::optional<Subscript> fixedSubscript(const FunctionNames& names, const Node& node) {
    Subscript subscript;
    const FunctionNames::Values values = names.valuesOf(node);
    for (unsigned id = 0, count = names.program().taskletCount(); id < values.size(); ++id) {
        const std::int64_t value = values[id < count ? id : 0].value_or(INT32_MAX);
        if (std::abs(value) > dpu::kMramBytes)
            return std::nullopt;
        subscript.constant[id] = value;
    }
    return subscript;
}

/// Works out the paths of one instruction.
struct PathReader {
    const FunctionNames& names;
    dpu::Pc pc;
    /// While it reads the body of a macro: the text of that, its parameters, and its call.
    const SourceFile* file = &names.file();
    std::vector<std::string_view> parameters;
    const Node* call = nullptr;

    /// What the function's own text has for the node: the node itself, or the argument for a parameter.
    const Node* outside(const Node& node) const {
        if (!call)
            return &node;
        const auto found = std::ranges::find(parameters, file->code(withoutParentheses(node).extent));
        return found != parameters.end() ? call->child("arguments")->children[2 * (found - parameters.begin()) + 1]
                                         : nullptr;
    }

    std::optional<Subscript> subscriptOf(const Node& expression, unsigned depth) const {
        const Node& node = withoutParentheses(expression);
        if (auto subscript = fixedSubscript(names, node))
            return subscript;
        const bool hasOffset = node.type == "binary_expression" && (signOf(node) == "+" || signOf(node) == "-");
        const Node& lvalue = hasOffset ? *node.child("left") : node;
        std::optional<Subscript> subscript = hasOffset ? fixedSubscript(names, *node.child("right")) : Subscript{};
        MaybePath term = subscript ? PathReader{names, pc}.read(lvalue, depth + 1) : std::nullopt;
        const Node* root = rootOf(lvalue);
        if (!term || !root || (term->type()->kind != Kind::Signed && term->type()->kind != Kind::Unsigned) ||
            (term->root.global() && term->root.global()->space == dpu::Space::Mram) ||
            // The statement may change it between working out the address and the access.
            namesChangedIn(names.file(), statementOf(node), call).contains(names.file().code(root->extent)))
            return std::nullopt;
        subscript->term = std::make_shared<const AccessPath>(std::move(*term));
        for (std::int32_t& constant : subscript->constant)
            constant *= signOf(node) == "-" ? -1 : 1;
        return subscript;
    }

    /// `base[index]`, however it is spelt; without an index, `*base`.
    MaybePath element(const Node& base, const Node* index, unsigned depth) const {
        MaybePath path = memberBehind(base, depth);
        path = path ? path : read(base, depth + 1);
        const Node* own = index ? outside(*index) : nullptr;
        const auto subscript = !index ? Subscript{} : own ? subscriptOf(*own, depth) : std::nullopt;
        return path && path->addElement(subscript, !index || (own && names.isConstant(*own))) ? path : std::nullopt;
    }

    /// The member array that a pointer is set to once. From the first member it may walk the whole structure, and from
    /// one array into the next, just as from a row it may walk a matrix.
    MaybePath memberBehind(const Node& pointer, unsigned depth) const {
        const Node* value = !call && pointer.type == "identifier" ? names.soleValueOf(pointer) : nullptr;
        const engine::NamedVariable variable = value ? names.variableOf(pointer, pc) : engine::NamedVariable{};
        MaybePath path = variable ? read(*value, depth + 1) : std::nullopt;
        const Type* target = path ? variable.variable->type->plain().target : nullptr;
        if (!target || path->steps.empty() || !path->steps.back().member || path->steps.back().member->offset == 0 ||
            path->type()->kind != Kind::Array || path->type()->element->size != target->size)
            return std::nullopt;
        const AccessPath::Step& own = path->steps.back();
        if (own.member != &own.whole->members.back() && own.member[1].type->kind == Kind::Array)
            return std::nullopt;
        // Its variables may have changed since.
        path->throughMember = !path->root;
        path->pointer = {};
        path->isVolatile |= target->isVolatile;
        for (AccessPath::Step& step : path->steps)
            if (step.subscript && step.subscript->term)
                step.subscript.reset();
        return path;
    }

    MaybePath expand(const Node& use, unsigned depth) const {
        const std::string_view name = file->code(use.child("function")->extent);
        const SourceFile::Macro macro = file->definitionOf(name);
        std::vector<std::string_view> own = wordsOf(macro.parameters), words = wordsOf(file->code(use.extent));
        if (own.empty() || use.child("arguments")->children.size() != 2 * own.size() + 1)
            return std::nullopt;
        const LoneExpression body(macro.body);
        MaybePath path =
            body.root() ? PathReader{names, pc, &body.file(), own, &use}.read(*body.root(), depth + 1) : std::nullopt;
        // All of a macro has one place, so no other access to the same variable may be in it.
        std::ranges::copy(wordsOf(macro.body), std::back_inserter(words));
        if (!path || !path->root || std::ranges::count(words, name) != 1 ||
            std::ranges::count(words, path->root.variable->name) != 1)
            return std::nullopt;
        path->isInMacro = true;
        return path;
    }

    MaybePath read(const Node& lvalue, unsigned depth) const {
        const Node& node = withoutParentheses(lvalue);
        if (node.broken || depth >= kLongestPath)
            return std::nullopt;
        if (node.type == "identifier") {
            if (const Node* argument = call ? outside(node) : nullptr)
                return PathReader{names, pc}.read(*argument, depth + 1);
            const engine::NamedVariable root = names.variableOf(call ? *call : node, pc, file->code(node.extent));
            const Type* type = root ? root.variable->type : nullptr;
            return type ? std::optional(AccessPath{.root = root, .top = type, .isVolatile = type->isVolatile})
                        : std::nullopt;
        }
        if (node.type == "call_expression")
            return call ? std::nullopt : expand(node, depth);
        const Node* inner = node.child("argument");
        if (node.type == "field_expression") {
            MaybePath path = signOf(node) == "." ? read(*inner, depth + 1) : element(*inner, nullptr, depth);
            return path && path->addMember(file->code(node.child("field")->extent)) ? path : std::nullopt;
        }
        if (node.type == "subscript_expression")
            return element(*inner, node.child("index"), depth);
        if (node.type != "pointer_expression" || signOf(node) != "*")
            return std::nullopt;
        // `*matrix + n` and `matrix[0] + n` are how many programs count through a whole matrix.
        const Node* row = withoutParentheses(*inner).child("left");
        const std::string_view text = row ? file->code(withoutParentheses(*row).extent) : "";
        const bool isFlat = text.ends_with("[0]") || (text.starts_with('*') && !text.ends_with(')'));
        return isFlat ? std::nullopt : target(withoutParentheses(*inner), depth);
    }

    /// Of `base` or `base + index`.
    MaybePath target(const Node& pointer, unsigned depth) const {
        const bool isSum = pointer.type == "binary_expression" && signOf(pointer) == "+";
        return element(isSum ? *pointer.child("left") : pointer, isSum ? pointer.child("right") : nullptr, depth);
    }
};

/// Of `row`, `row + i`, `&row[i]` and `&row`.
MaybePath targetOfArgument(const FunctionNames& names, const Node& argument, dpu::Pc pc) {
    const Node* node = &withoutParentheses(argument);
    while (node->type == "cast_expression")
        node = &withoutParentheses(*node->child("value"));
    const bool isAddress = node->type == "pointer_expression" && signOf(*node) == "&";
    const Node& lvalue = isAddress ? withoutParentheses(*node->child("argument")) : *node;
    const PathReader reader{names, pc};
    if (isAddress && lvalue.type == "subscript_expression")
        return reader.read(lvalue, 0);
    MaybePath path = reader.target(lvalue, 0);
    return path && path->steps.back().whole ? path : std::nullopt;
}

} // namespace

std::optional<AccessPath> pathOf(const FunctionNames& names, const Node& lvalue, dpu::Pc pc) {
    return PathReader{names, pc}.read(lvalue, 0);
}

std::optional<engine::CopyPaths> copyPathsOf(const FunctionNames& names, const Node& call, dpu::Pc pc) {
    if (call.type != "call_expression" || call.broken)
        return std::nullopt;
    const std::string_view callee = names.file().code(call.child("function")->extent);
    if (!dpu::isDmaName(callee) && (dpu::rolesOf(callee) & dpu::kCopyingRoles) == 0)
        return std::nullopt;
    // The brackets and commas are children too.
    const std::vector<const Node*>& words = call.child("arguments")->children;
    if (words.size() < 5)
        return std::nullopt;
    return engine::CopyPaths{{targetOfArgument(names, *words[1], pc), targetOfArgument(names, *words[3], pc)},
                             words.size() > 6 && names.isConstant(*words[5]),
                             dpu::isDmaName(callee)};
}

bool hasRival(const SourceFile& file, const Node& expression) {
    const Node* root = expression.type == "call_expression" ? expression.child("function") : rootOf(expression);
    bool found = false;
    const auto search = [&](const Node& branch) {
        walk(branch, [&](const Node& node) {
            found = found || (node.type == "identifier" && file.code(node.extent) == file.code(root->extent));
            return !found;
        });
    };
    for (const Node* node = &expression; root && node->parent && !found; node = node->parent) {
        const auto isBranch = [](const Node& one) {
            return one.role == "consequence" || one.role == "alternative" || one.type == "case_statement";
        };
        if (isBranch(*node))
            for (const Node* other : node->parent->children)
                if (other != node && isBranch(*other))
                    search(*other);
    }
    return found;
}

} // namespace dpucheck::adapters
