// The part of AccessReader that follows the accesses which the optimiser has moved.

#include "adapters/source/evidence/access_reader.h"
#include "adapters/source/evidence/mentions.h"
#include "adapters/source/evidence/paths.h"
#include "dpu/isa/instruction.h"

namespace dpucheck::adapters {
namespace {

/// `a[i].x`, from its `a`.
const Node& wholeLvalueOf(const Node& root) {
    const Node* node = &root;
    while (node->isIn("subscript_expression", "argument") || node->isIn("field_expression", "argument"))
        node = node->parent;
    return *node;
}

} // namespace

std::optional<std::vector<std::string>> AccessReader::namesIfMoved(dpu::Pc pc) {
    const engine::Slot& slot = program_.code[pc];
    if (!slot.userScope() || !slot.function || !slot.function->isOptimised())
        return std::nullopt;
    const Place place = placeOf(slot.userScope()->at);
    const Node* expression = slot.scopes.front().runtime ? nullptr : expressionOf(pc, place);
    if (!expression)
        return place.names ? std::optional(std::vector<std::string>()) : std::nullopt;
    const SourceFile& file = place.names->file();
    const std::optional<engine::AccessPath> path = pathOf(*place.names, *expression, pc);
    const Node* callee = expression->child("function");
    const bool isMacro = callee && (file.macro(file.code(callee->extent)) || looksLikeMacro(file.code(callee->extent)));
    const bool isThroughPointer = isMacro || (isLvalue(*expression) && !(path && path->root) && isFirstAccessOfRow(pc));
    return isThroughPointer ? std::nullopt : std::optional(withMacros(file, wordsOf(file.code(expression->extent))));
}

const std::vector<AccessReader::Use>& AccessReader::usesWithoutCode(const engine::Function& machineFunction,
                                                                    bool writes) {
    const auto [entry, isNew] = uses_.try_emplace({&machineFunction, writes});
    std::vector<Use>& uses = entry->second;
    if (!isNew)
        return uses;
    std::set<const Node*> withCode;
    std::set<std::pair<const Node*, std::uint32_t>> searched; // Functions, by the line that calls them.
    for (dpu::Pc other = machineFunction.code.begin; other < machineFunction.code.end; ++other) {
        const std::vector<engine::Scope>& scopes = program_.code[other].scopes;
        for (std::size_t level = 0; level < scopes.size(); ++level) {
            const Place place = scopes[level].runtime ? Place{} : placeOf(scopes[level].at);
            if (!place.names)
                continue;
            if (level == 0 &&
                dpu::decode(program_.code[other].word).opcode == (writes ? dpu::Opcode::Store : dpu::Opcode::Load))
                withCode.insert(expressionOf(other, place));
            const Node& function = *functionOf(*place.token);
            if (!searched.emplace(&function, level + 1 < scopes.size() ? scopes[level + 1].at.line : 0).second)
                continue;
            walk(function, [&](const Node& node) {
                const bool mayBeGlobal =
                    node.type == "identifier" && program_.findGlobal(place.names->file().code(node.extent));
                const engine::Global* global = mayBeGlobal ? place.names->variableOf(node, other).global() : nullptr;
                if (!global)
                    return node.type != "sizeof_expression";
                const Node& lvalue = wholeLvalueOf(node);
                const std::optional<engine::AccessPath> path = pathOf(*place.names, lvalue, other);
                const bool isPinpointed =
                    path && path->root && std::ranges::all_of(path->steps, &engine::AccessPath::Step::isFixed);
                const dpu::Span bytes = isPinpointed ? dpu::Span{global->space, path->fixedOffset(),
                                                                 path->fixedOffset() + path->type()->size}
                                                     : dpu::Span{global->space, INT64_MIN, INT64_MAX};
                if (node.role != "declarator" &&
                    (writes ? lvalue.role == "left" || lvalue.isIn("update_expression") : !isOnlyWritten(lvalue)))
                    uses.push_back(
                        {{scopes[level].at.file, &lvalue}, global, place.names, other, level, isPinpointed, bytes});
                return false;
            });
        }
    }
    std::erase_if(uses, [&](const Use& use) { return withCode.contains(use.node); });
    return uses;
}

std::uint32_t AccessReader::reaching(const Use& use, const Place& from) {
    const auto within = [&](const FunctionNames& names, const Node& node) {
        return reachOf(names, node, &names == from.names ? from.token->extent.begin : 0).always;
    };
    std::uint32_t tasklets = within(*use.names, *use.node);
    const std::vector<engine::Scope>& scopes = program_.code[use.neighbour].scopes;
    for (std::size_t level = use.level + 1; level < scopes.size() && use.names != from.names; ++level) {
        const Place call = scopes[level].runtime ? Place{} : placeOf(scopes[level].at);
        if (call.names)
            tasklets &= within(*call.names, *call.token);
        if (call.names == from.names)
            break;
    }
    return tasklets;
}

engine::Speculation AccessReader::speculationAt(dpu::Pc pc) {
    const engine::Slot& slot = program_.code[pc];
    // A load from the frame is of no global.
    const bool mayBe = slot.function->isOptimised() && dpu::decode(slot.word).left.reg != dpu::kStackPointer;
    const Place place = mayBe ? placeOf(slot.userScope()->at) : Place{};
    if (!place.names)
        return {};
    engine::Speculation speculation{place.isExact ? reachOf(*place.names, *place.token, SIZE_MAX).never : 0};
    const std::optional<std::vector<std::string>> names = namesIfMoved(pc);
    if (!names)
        return speculation;
    speculation.mayBeMoved = true;
    for (const engine::Global& global : program_.globals)
        if (std::ranges::binary_search(*names, global.name))
            speculation.spelt.push_back(&global);
    for (const Use& use : usesWithoutCode(*slot.function, false))
        if (std::ranges::count(speculation.spelt, use.global) == 0)
            speculation.movedReads.push_back({use.global, use.bytes, reaching(use, place)});
    return speculation;
}

std::optional<AccessReader::Expression> AccessReader::originOfMoved(dpu::Pc pc, const engine::Global& global,
                                                                    std::int64_t offset) {
    using dpu::Opcode;
    const Opcode opcode = dpu::decode(program_.code[pc].word).opcode;
    const auto names = opcode == Opcode::Load || opcode == Opcode::Store ? namesIfMoved(pc) : std::nullopt;
    if (!names || std::ranges::binary_search(*names, global.name))
        return std::nullopt;
    std::vector<Use> uses = usesWithoutCode(*program_.code[pc].function, opcode == Opcode::Store);
    std::erase_if(uses, [&](const Use& use) {
        return use.global != &global || offset < use.bytes.begin || offset >= use.bytes.end;
    });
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
