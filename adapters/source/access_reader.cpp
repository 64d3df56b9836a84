#include "adapters/source/access_reader.h"

#include "adapters/source/expression.h"
#include "adapters/source/mentions.h"
#include "adapters/source/paths.h"
#include "adapters/source/rounding.h"
#include "engine/isa/instruction.h"
#include "engine/runtime/runtime.h"

namespace dpucheck::adapters {
namespace {

using engine::Opcode;

bool isLvalue(const Node& node) {
    return node.type == "subscript_expression" || node.type == "field_expression" || node.type == "pointer_expression";
}

/// `a[i].x`, from its `a`.
const Node& wholeLvalueOf(const Node& root) {
    const Node* node = &root;
    while (node->isIn("subscript_expression", "argument") || node->isIn("field_expression", "argument"))
        node = node->parent;
    return *node;
}

/// Older compilers give an inlined call no column.
const Node* soleCallOn(const SourceFile& file, std::uint32_t line, std::string_view function) {
    const std::vector<std::string_view> words = wordsOf(file.code(file.line(line)));
    if (std::ranges::count(words, function) != 1)
        return nullptr;
    const Node* name = file.tokenAt(std::ranges::find(words, function)->data() - file.code().data());
    return name && name->isIn("call_expression", "function") ? name->parent : nullptr;
}

bool isOnlyWritten(const Node& lvalue) {
    return lvalue.isIn("assignment_expression", "left") && lvalue.parent->child("operator")->type == "=";
}

} // namespace

AccessReader::Place AccessReader::placeOf(const engine::SourcePoint& point) {
    const SourceFile* file = point.line != 0 ? open_(point) : nullptr;
    const SourceFile::Position position{point.line, point.column};
    const Node* token = file ? tokenNear(*file, position) : nullptr;
    const Node* function = token ? functionOf(*token) : nullptr;
    if (!function)
        return {};
    return {&functions_.try_emplace(function, *file, *function, program_).first->second, token,
            token == file->tokenAt(position)};
}

const Node* AccessReader::expressionOf(engine::Pc pc, const Place& place) const {
    const engine::Slot& slot = program_.code[pc];
    if (place.isExact || !place.names)
        return place.isExact ? expressionAt(*place.token, focusOf(slot)) : nullptr;
    const engine::Scope* user = slot.userScope();
    return user && user != slot.scopes.data() ? soleCallOn(place.names->file(), user->at.line, user[-1].function)
                                              : nullptr;
}

bool AccessReader::isFirstAccessOfRow(engine::Pc pc) const {
    while (pc > 0 && !program_.code[pc].startsRow) {
        const engine::Instruction earlier = engine::decode(program_.code[--pc].word);
        if ((earlier.opcode == Opcode::Load || earlier.opcode == Opcode::Store) &&
            earlier.left.reg != engine::kStackPointer)
            return false;
    }
    return true;
}

engine::SourceAccess AccessReader::read(engine::Pc pc) {
    const engine::Slot& slot = program_.code[pc];
    const Place place = slot.userScope() ? placeOf(slot.userScope()->at) : Place{};
    const Node* expression = expressionOf(pc, place);
    if (!place.names || !expression || (!isLvalue(*expression) && expression->type != "call_expression"))
        return {};
    const auto isSole = [&] { return !slot.function->isOptimised() || !hasRival(place.names->file(), *expression); };
    if (std::optional<engine::CopyPaths> copy = copyPathsOf(*place.names, *expression, pc))
        return isSole() ? engine::SourceAccess{.copy = std::move(copy)} : engine::SourceAccess{};

    const engine::Instruction instruction = engine::decode(slot.word);
    std::optional<engine::AccessPath> path = pathOf(*place.names, *expression, pc);
    if (!path || slot.scopes.front().runtime || instruction.opcode == Opcode::Call)
        return {};
    const bool writes = instruction.opcode == Opcode::Store || instruction.opcode == Opcode::WriteMram;
    const bool isDma = instruction.opcode == Opcode::ReadMram || instruction.opcode == Opcode::WriteMram;
    const bool isTarget = expression->isIn("assignment_expression", "left") || expression->isIn("update_expression");
    const bool isBitField = path->steps.back().member && path->steps.back().member->bitSize != 0;
    const bool inMram = path->root.global() && path->root.global()->space == engine::Space::Mram;
    const bool isItsKind = isDma ? !path->root || inMram
                                 : !inMram && instruction.size == path->type()->size && isFirstAccessOfRow(pc) &&
                                       (writes || !isOnlyWritten(*expression));
    path->isCertain =
        isItsKind && (isTarget || !writes) && !isBitField && path->type()->kind < engine::Type::Kind::Array && isSole();
    path->text = place.names->file().code(expression->extent);
    return {std::move(path)};
}

const engine::SourceAccess& AccessReader::accessAt(engine::Pc pc) {
    const std::lock_guard lock(mutex_);
    const auto known = accesses_.find(pc);
    return known != accesses_.end() ? known->second : accesses_[pc] = read(pc);
}

engine::Sharing AccessReader::sharingAt(engine::Pc pc) {
    const std::lock_guard lock(mutex_);
    const engine::Scope* scope = program_.code[pc].userScope();
    const Place place = scope && !program_.code[pc].scopes.front().runtime ? placeOf(scope->at) : Place{};
    const Node* expression = expressionOf(pc, place);
    return expression ? sharingOf(*place.names, *expression, pc) : engine::Sharing{};
}

unsigned AccessReader::roundedBitsAt(engine::Pc pc) {
    const std::lock_guard lock(mutex_);
    const std::vector<engine::Scope>& scopes = program_.code[pc].scopes;
    std::vector<CallInSource> calls;
    auto callee = std::ranges::find_if(scopes, engine::isDmaName, &engine::Scope::function);
    for (; callee != scopes.end() && callee + 1 != scopes.end(); ++callee) {
        const Place place = callee[1].runtime ? Place{} : placeOf(callee[1].at);
        const Node* call = !place.names    ? nullptr
                           : place.isExact ? expressionAt(*place.token, Focus::Call)
                                           : soleCallOn(place.names->file(), callee[1].at.line, callee->function);
        const bool isItsOwn = call && call->type == "call_expression" &&
                              place.names->file().code(call->child("function")->extent) == callee->function;
        calls.push_back(isItsOwn ? CallInSource{place.names, call} : CallInSource{});
    }
    return roundedBitsOfLength(calls);
}

bool AccessReader::isMoved(engine::Pc pc, const engine::Global& global) {
    const engine::Slot& slot = program_.code[pc];
    if (!slot.userScope() || !slot.function || !slot.function->isOptimised())
        return false;
    const Place place = placeOf(slot.userScope()->at);
    const Node* expression = slot.scopes.front().runtime ? nullptr : expressionOf(pc, place);
    if (!expression)
        return place.names != nullptr;
    const SourceFile& file = place.names->file();
    const std::optional<engine::AccessPath> path = pathOf(*place.names, *expression, pc);
    const Node* callee = expression->child("function");
    const bool isMacro = callee && (file.macro(file.code(callee->extent)) || looksLikeMacro(file.code(callee->extent)));
    const bool isThroughPointer = isMacro || (isLvalue(*expression) && !(path && path->root) && isFirstAccessOfRow(pc));
    return !isThroughPointer &&
           std::ranges::count(withMacros(file, wordsOf(file.code(expression->extent))), global.name) == 0;
}

std::vector<AccessReader::Use> AccessReader::usesWithoutCode(engine::Pc pc, const engine::Global& global,
                                                             std::int64_t offset) {
    const bool writes = engine::decode(program_.code[pc].word).opcode == Opcode::Store;
    std::set<const Node*> withCode;
    std::set<std::pair<const Node*, std::uint32_t>> searched; // Functions, by the line that calls them.
    std::vector<Use> uses;
    const engine::PcRange code = program_.code[pc].function->code;
    for (engine::Pc other = code.begin; other < code.end; ++other) {
        const std::vector<engine::Scope>& scopes = program_.code[other].scopes;
        for (std::size_t level = 0; level < scopes.size(); ++level) {
            const Place place = scopes[level].runtime ? Place{} : placeOf(scopes[level].at);
            if (!place.names)
                continue;
            if (level == 0 &&
                engine::decode(program_.code[other].word).opcode == (writes ? Opcode::Store : Opcode::Load))
                withCode.insert(expressionOf(other, place));
            const Node& function = *functionOf(*place.token);
            if (!searched.emplace(&function, level + 1 < scopes.size() ? scopes[level + 1].at.line : 0).second)
                continue;
            walk(function, [&](const Node& node) {
                if (node.type != "identifier" || place.names->file().code(node.extent) != global.name ||
                    place.names->variableOf(node, other).variable != &global)
                    return node.type != "sizeof_expression";
                const Node& lvalue = wholeLvalueOf(node);
                const std::optional<engine::AccessPath> path = pathOf(*place.names, lvalue, other);
                const auto isFixed = [](const engine::AccessPath::Step& step) {
                    return step.member || (step.subscript && step.subscript->isFixed());
                };
                const bool isPinpointed = path && path->root && std::ranges::all_of(path->steps, isFixed);
                const bool covers = !isPinpointed || std::uint64_t(offset - path->fixedOffset()) < path->type()->size;
                if (covers && node.role != "declarator" &&
                    (writes ? lvalue.role == "left" || lvalue.isIn("update_expression") : !isOnlyWritten(lvalue)))
                    uses.push_back({{scopes[level].at.file, &lvalue}, place.names, other, level, isPinpointed});
                return false;
            });
        }
    }
    std::erase_if(uses, [&](const Use& use) { return withCode.contains(use.node); });
    return uses;
}

Reach AccessReader::reachOf(const Use& use, const Place& from, int tasklet) {
    const auto within = [&](const FunctionNames& names, const Node& node) {
        return adapters::reachOf(names, node, &names == from.names ? from.token->extent.begin : 0, tasklet);
    };
    Reach reach = within(*use.names, *use.node);
    const std::vector<engine::Scope>& scopes = program_.code[use.neighbour].scopes;
    for (std::size_t level = use.level + 1; level < scopes.size() && use.names != from.names; ++level) {
        const Place call = scopes[level].runtime ? Place{} : placeOf(scopes[level].at);
        if (call.names)
            reach = std::min(reach, within(*call.names, *call.token));
        if (call.names == from.names)
            break;
    }
    return reach;
}

bool AccessReader::isSpeculated(engine::Pc pc, const engine::Global& global, std::uint32_t offset, int tasklet) {
    const std::lock_guard lock(mutex_);
    const engine::Slot& slot = program_.code[pc];
    const Place place = slot.userScope() && slot.function->isOptimised() ? placeOf(slot.userScope()->at) : Place{};
    if (!place.names)
        return false;
    if (!isMoved(pc, global))
        return place.isExact && adapters::reachOf(*place.names, *place.token, SIZE_MAX, tasklet) == Reach::Never;
    const std::vector<Use> uses = usesWithoutCode(pc, global, offset);
    return !uses.empty() &&
           std::ranges::none_of(uses, [&](const Use& use) { return reachOf(use, place, tasklet) == Reach::Always; });
}

std::optional<AccessReader::Expression> AccessReader::originOfMoved(engine::Pc pc, const engine::Global& global,
                                                                    std::int64_t offset) {
    const std::lock_guard lock(mutex_);
    const Opcode opcode = engine::decode(program_.code[pc].word).opcode;
    if ((opcode != Opcode::Load && opcode != Opcode::Store) || !isMoved(pc, global))
        return std::nullopt;
    std::vector<Use> uses = usesWithoutCode(pc, global, offset);
    std::erase_if(uses, [](const Use& use) { // Those that only take its address.
        const std::optional<engine::AccessPath> path = pathOf(*use.names, *use.node, use.neighbour);
        return !path || !path->root || path->type()->kind == engine::Type::Kind::Array ||
               use.node->isIn("pointer_expression");
    });
    const std::size_t here = placeOf(program_.code[pc].userScope()->at).token->extent.begin;
    // Loads are moved up, and stores down.
    const auto best = std::ranges::min_element(uses, {}, [&](const Use& use) {
        return std::pair(!use.isPinpointed, opcode == Opcode::Load && use.node->extent.begin < here);
    });
    return best == uses.end() ? std::nullopt : std::optional<Expression>(*best);
}

} // namespace dpucheck::adapters
