#include "engine/program/access_path.h"

namespace dpucheck::engine {

bool AccessPath::addElement(const std::optional<Subscript>& subscript, bool namesNoVariable) {
    const Type* whole = type();
    if (whole->kind == Type::Kind::Pointer) {
        *this = {.pointer = steps.empty() ? root : NamedVariable{},
                 .throughMember = !steps.empty(),
                 .top = whole->plain().target};
        whole = nullptr;
    } else if (whole->kind != Type::Kind::Array) {
        return false;
    }
    const Type* element = whole != nullptr ? whole->element : top;
    if (element == nullptr || element->size == 0)
        return false;
    steps.push_back({whole, element, nullptr, subscript, namesNoVariable});
    isVolatile |= element->isVolatile;
    return true;
}

bool AccessPath::addMember(std::string_view name) {
    const std::vector<const Type::Member*> members = membersNamed(*type(), name);
    for (const Type::Member* member : members) {
        steps.push_back({type(), member->type, member});
        isVolatile |= member->type->isVolatile;
    }
    return !members.empty();
}

} // namespace dpucheck::engine
