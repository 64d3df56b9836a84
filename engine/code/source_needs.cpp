#include "engine/code/source_needs.h"

#include <set>

namespace dpucheck::engine {
namespace {

bool leadsToInnerArray(const Type* top, std::set<const Type*>& seen) {
    for (std::vector<const Type*> open{top}; !open.empty();) {
        const Type* type = open.back();
        open.pop_back();
        if (type == nullptr || !seen.insert(type).second)
            continue;
        const std::size_t known = open.size();
        open.insert(open.end(), {type->element, type->plain().target});
        if (type->plain().isUsers)
            for (const Type::Member& member : type->members)
                open.push_back(member.type);
        if (std::any_of(open.begin() + known, open.end(),
                        [](const Type* part) { return part != nullptr && part->kind == Type::Kind::Array; }))
            return true;
    }
    return false;
}

} // namespace

SourceNeeds::SourceNeeds(const Program& program) : program_(program) {
    std::set<const Type*> seen;
    for (const Global& global : program.globals) {
        hasInnerArrays_ |= !global.runtime && leadsToInnerArray(global.type, seen);
        if (!global.runtime && global.is(Type::Kind::Array))
            arrays_.push_back(&global);
    }
    for (const Function& function : program.functions)
        for (const Local& local : function.locals)
            hasInnerArrays_ |= !function.runtime && leadsToInnerArray(local.type, seen);
}

/// A constant subscript is folded into the address, so an access that lands outside an array may be meant for it.
bool SourceNeeds::at(Pc pc, const Instruction& instruction) const {
    const Slot& slot = program_.code[pc];
    const bool accesses = instruction.opcode == Opcode::Load || instruction.opcode == Opcode::Store;
    const bool isDma = instruction.opcode == Opcode::ReadMram || instruction.opcode == Opcode::WriteMram;
    const bool calls = instruction.opcode == Opcode::Call && instruction.destination == kReturnRegister;
    if (hasInnerArrays_ && (accesses || isDma || calls))
        return true;
    if (slot.scopes.front().runtime || slot.function == nullptr)
        return false;
    if (isDma)
        return std::ranges::count(arrays_, Space::Mram, &Global::space) != 0;
    if (accesses && instruction.left.reg == kZeroRegister)
        return std::ranges::any_of(arrays_, [&](const Global* array) {
            return array->space == Space::Wram && instruction.offset - array->address >= array->size;
        });
    return accesses && instruction.left.reg == kStackPointer &&
           std::ranges::any_of(slot.function->locals, [&](const Local& local) {
               return local.is(Type::Kind::Array) && local.frameOffset && local.isInScope(pc) &&
                      static_cast<std::uint32_t>(instruction.offset - *local.frameOffset) >= local.size;
           });
}

} // namespace dpucheck::engine
