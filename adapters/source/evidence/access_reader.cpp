#include "adapters/source/evidence/access_reader.h"

#include "adapters/source/evidence/mentions.h"
#include "adapters/source/evidence/paths.h"
#include "adapters/source/evidence/rounding.h"
#include "adapters/source/syntax/expression.h"
#include "dpu/isa/instruction.h"
#include "dpu/runtime/functions.h"

namespace dpucheck::adapters {
namespace {

using dpu::Opcode;

/// Older compilers give an inlined call no column.
const Node* soleCallOn(const SourceFile& file, std::uint32_t line, std::string_view function) {
    const std::vector<std::string_view> words = wordsOf(file.code(file.line(line)));
    if (std::ranges::count(words, function) != 1)
        return nullptr;
    const Node* name = file.tokenAt(std::ranges::find(words, function)->data() - file.code().data());
    return name && name->isIn("call_expression", "function") ? name->parent : nullptr;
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

const Node* AccessReader::expressionOf(dpu::Pc pc, const Place& place) const {
    const engine::Slot& slot = program_.code[pc];
    if (place.isExact || !place.names)
        return place.isExact ? expressionAt(*place.token, focusOf(slot)) : nullptr;
    const engine::Scope* user = slot.userScope();
    return user && user != slot.scopes.data() ? soleCallOn(place.names->file(), user->at.line, user[-1].function)
                                              : nullptr;
}

bool AccessReader::isFirstAccessOfRow(dpu::Pc pc) const {
    while (pc > 0 && !program_.code[pc].startsRow) {
        const dpu::Instruction earlier = dpu::decode(program_.code[--pc].word);
        if ((earlier.opcode == Opcode::Load || earlier.opcode == Opcode::Store) &&
            earlier.left.reg != dpu::kStackPointer)
            return false;
    }
    return true;
}

engine::SourceAccess AccessReader::read(dpu::Pc pc) {
    const engine::Slot& slot = program_.code[pc];
    const Place place = slot.userScope() ? placeOf(slot.userScope()->at) : Place{};
    const Node* expression = expressionOf(pc, place);
    if (!place.names || !expression || (!isLvalue(*expression) && expression->type != "call_expression"))
        return {};
    const auto isSole = [&] { return !slot.function->isOptimised() || !hasRival(place.names->file(), *expression); };
    if (std::optional<engine::CopyPaths> copy = copyPathsOf(*place.names, *expression, pc))
        return isSole() ? engine::SourceAccess{.copy = std::move(copy)} : engine::SourceAccess{};

    const dpu::Instruction instruction = dpu::decode(slot.word);
    std::optional<engine::AccessPath> path = pathOf(*place.names, *expression, pc);
    if (!path || path->steps.empty() || slot.scopes.front().runtime || instruction.opcode == Opcode::Call)
        return {};
    const bool writes = instruction.opcode == Opcode::Store || instruction.opcode == Opcode::WriteMram;
    const bool isDma = instruction.opcode == Opcode::ReadMram || instruction.opcode == Opcode::WriteMram;
    const bool isTarget = expression->isIn("assignment_expression", "left") || expression->isIn("update_expression");
    const bool isBitField = path->steps.back().member && path->steps.back().member->bitSize != 0;
    const bool inMram = path->root.global() && path->root.global()->space == dpu::Space::Mram;
    const bool isItsKind = isDma ? !path->root || inMram
                                 : !inMram && instruction.size == path->type()->size && isFirstAccessOfRow(pc) &&
                                       (writes || !isOnlyWritten(*expression));
    path->isCertain =
        isItsKind && (isTarget || !writes) && !isBitField && path->type()->kind < engine::Type::Kind::Array && isSole();
    path->text = place.names->file().code(expression->extent);
    return {std::move(path)};
}

engine::SlotEvidence AccessReader::evidenceAt(dpu::Pc pc) {
    const dpu::Instruction instruction = dpu::decode(program_.code[pc].word);
    const Opcode opcode = instruction.opcode;
    const bool touchesMemory = opcode >= Opcode::Load && opcode <= Opcode::WriteMram;
    const bool calls = opcode == Opcode::Call && instruction.destination == dpu::kReturnRegister;
    engine::SlotEvidence evidence{touchesMemory || calls ? read(pc) : engine::SourceAccess{}};
    if (touchesMemory)
        evidence.volatility = volatilityAt(pc);
    if (opcode == Opcode::Load)
        evidence.speculation = speculationAt(pc);
    if (opcode == Opcode::ShiftRightAdd && instruction.shift == 3)
        evidence.roundedBits = roundedBitsAt(pc);
    return evidence;
}

engine::Volatility AccessReader::volatilityAt(dpu::Pc pc) {
    const engine::Scope* scope = program_.code[pc].userScope();
    const Place place = scope && !program_.code[pc].scopes.front().runtime ? placeOf(scope->at) : Place{};
    const Node* expression = expressionOf(pc, place);
    return expression && place.names ? volatilityOf(*place.names, *expression, pc) : engine::Volatility::None;
}

unsigned AccessReader::roundedBitsAt(dpu::Pc pc) {
    const std::vector<engine::Scope>& scopes = program_.code[pc].scopes;
    std::vector<CallInSource> calls;
    auto callee = std::ranges::find_if(scopes, dpu::isDmaName, &engine::Scope::function);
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

} // namespace dpucheck::adapters
