#include "rules/object_part.h"

#include "engine/text.h"

#include <algorithm>

namespace dpucheck {
namespace {

std::int64_t floorDivide(std::int64_t number, std::int64_t divisor) {
    return number / divisor - (number % divisor < 0 ? 1 : 0);
}

std::string elements(std::int64_t count) {
    return count == 1 ? "one element" : counted(count, "element");
}

/// "an 8-byte", "a 64-byte": the article goes by how the number is spoken.
std::string sized(std::uint32_t size) {
    std::uint32_t leading = size;
    while (leading >= 1000)
        leading /= 1000;
    const bool vowel = std::to_string(leading).front() == '8' || leading == 11 || leading == 18;
    return concat(vowel ? "an " : "a ", size, "-byte");
}

} // namespace

std::uint32_t ObjectPart::elementSize() const {
    const Type* type = object.variable ? object.variable->type : nullptr;
    return type && type->kind == Type::Kind::Array && type->element ? type->element->size : 0;
}

std::int64_t ObjectPart::index() const {
    return floorDivide(offset(), elementSize() != 0 ? elementSize() : std::max(size, 1U));
}

std::string ObjectPart::description() const {
    if (object.variable)
        return concat('`', name(), '`');
    switch (object.kind) {
    case Object::Kind::None: return "no known object";
    case Object::Kind::Global: return sized(object.size) + " variable";
    case Object::Kind::Heap: return sized(object.size) + " heap block";
    case Object::Kind::Stack: break;
    }
    if (object.born != kNoSite && pcOf(object.born) < program.code.size())
        if (const Function* function = program.code[pcOf(object.born)].function)
            return concat("the frame of `", function->name, '`');
    return concat("the stack of tasklet ", object.owner);
}

std::string ObjectPart::path() const {
    if (!exists())
        return hex(static_cast<std::uint32_t>(address));
    if (size == 0)
        return description();
    if (object.variable)
        return concat('`', pathWithin(*object.variable, offset(), size), '`');
    return concat("byte ", offset(), " of ", description());
}

std::string ObjectPart::position() const {
    if (!exists() || size == 0)
        return "";
    const bool byElement = size <= elementSize();
    if (offset() < 0)
        return (byElement ? elements(-index()) : counted(-offset(), "byte")) + " before the start";
    const std::int64_t gap = offset() - object.size;
    if (gap >= 0 && byElement)
        return elements(gap / elementSize() + 1) + " past the end";
    if (gap >= 0)
        return (gap == 0 ? "just" : counted(gap, "byte")) + " past the end";
    return gap + size > 0 ? concat("running ", counted(gap + size, "byte"), " past the end") : "";
}

std::string ObjectPart::layout() const {
    if (!exists())
        return "";
    const std::uint32_t each = elementSize();
    const std::string extent = each != 0 ? concat(counted(object.size / each, "element"), " of ", counted(each, "byte"))
                                         : counted(object.size, "byte");
    return concat(extent, object.space == Space::Mram ? ", in MRAM at " : ", in WRAM at ", hex(object.address));
}

std::string ObjectPart::element() const {
    if (!exists())
        return "";
    if (elementSize() == 0)
        return size > sizeof(std::uint64_t) ? concat("bytes ", offset(), " to ", offset() + size - 1)
                                            : concat("byte ", offset());
    if (size <= elementSize())
        return concat("element ", index());
    return concat("elements ", index(), " to ", floorDivide(offset() + size - 1, elementSize()));
}

} // namespace dpucheck
