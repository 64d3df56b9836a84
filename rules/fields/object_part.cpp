#include "rules/fields/object_part.h"

#include "base/text.h"

#include <algorithm>

namespace dpucheck::rules {
namespace {

std::int64_t floorDivide(std::int64_t number, std::int64_t divisor) {
    return number / divisor - (number % divisor < 0 ? 1 : 0);
}

std::string elements(std::int64_t count) {
    return count == 1 ? "one element" : base::counted(count, "element");
}

/// "an 8-byte", "a 64-byte": the article goes by how the number is spoken.
std::string sized(std::uint32_t size) {
    std::uint32_t leading = size;
    while (leading >= 1000)
        leading /= 1000;
    const bool vowel = std::to_string(leading).front() == '8' || leading == 11 || leading == 18;
    return base::concat(vowel ? "an " : "a ", size, "-byte");
}

} // namespace

std::uint32_t ObjectPart::elementSize() const {
    const engine::Type* type = object.part.type ? object.part.type : object.variable ? object.variable->type : nullptr;
    return type && type->kind == engine::Type::Kind::Array && type->element ? type->element->size : 0;
}

std::int64_t ObjectPart::index() const {
    return floorDivide(exists() ? offsetInLimit() : 0, elementSize() != 0 ? elementSize() : std::max(size, 1U));
}

std::string ObjectPart::partName() const {
    const engine::Object::Part& part = object.part;
    if (object.variable && object.variable->type) {
        std::string path = object.variable->name;
        std::int64_t offset = part.address - object.address;
        for (const engine::TypePart& step : engine::partsAt(object.variable->type, offset)) {
            path += !step.member                ? base::concat('[', step.index, ']')
                    : step.member->name.empty() ? ""
                                                : "." + step.member->name;
            if (step.offset == 0 && step.type->size == part.type->size && step.type->element &&
                step.type->element->size == part.type->element->size)
                return path;
        }
    }
    return part.member ? part.member->name : "row";
}

std::string ObjectPart::partLayout() const {
    if (!object.part.type)
        return "";
    return base::concat('`', partName(), "` has ", base::counted(object.part.type->length(), "element"), " of ",
                        base::counted(elementSize(), "byte"));
}

std::string ObjectPart::description() const {
    if (object.part.type)
        return base::concat('`', partName(), '`');
    if (object.variable)
        return base::concat('`', name(), '`');
    switch (object.kind) {
    case engine::Object::Kind::None: return "no known object";
    case engine::Object::Kind::Global: return sized(object.size) + " variable";
    case engine::Object::Kind::Heap: return sized(object.size) + " heap block";
    case engine::Object::Kind::Stack: break;
    }
    if (object.born != engine::kNoSite && engine::pcOf(object.born) < program.code.size())
        if (const engine::Function* function = program.code[engine::pcOf(object.born)].function)
            return base::concat("the frame of `", function->name, '`');
    return base::concat("the stack of tasklet ", object.owner);
}

std::string ObjectPart::path() const {
    if (!exists())
        return base::hex(static_cast<std::uint32_t>(address));
    if (size == 0)
        return description();
    if (object.part.type)
        return base::concat('`', engine::pathWithin({partName(), object.part.type}, offsetInLimit(), size), '`');
    if (object.variable)
        return base::concat('`', engine::pathWithin(*object.variable, offset(), size), '`');
    return base::concat("byte ", offset(), " of ", description());
}

std::string ObjectPart::position() const {
    if (!exists() || size == 0)
        return "";
    const bool byElement = size <= elementSize();
    if (offsetInLimit() < 0)
        return (byElement ? elements(-index()) : base::counted(-offsetInLimit(), "byte")) + " before the start";
    const std::int64_t gap = address - object.limit().end;
    if (gap >= 0 && byElement)
        return elements(gap / elementSize() + 1) + " past the end";
    if (gap >= 0)
        return (gap == 0 ? "just" : base::counted(gap, "byte")) + " past the end";
    return gap + size > 0 ? base::concat("running ", base::counted(gap + size, "byte"), " past the end") : "";
}

std::string ObjectPart::layout() const {
    if (!exists())
        return "";
    const bool isArray = object.variable && object.variable->is(engine::Type::Kind::Array);
    const std::uint32_t each = isArray ? object.variable->type->element->size : 0;
    const std::string extent =
        each != 0 ? base::concat(base::counted(object.size / each, "element"), " of ", base::counted(each, "byte"))
                  : base::counted(object.size, "byte");
    return base::concat(extent, object.space == dpu::Space::Mram ? ", in MRAM at " : ", in WRAM at ",
                        base::hex(object.address));
}

std::string ObjectPart::element() const {
    if (!exists())
        return "";
    if (elementSize() == 0)
        return size > sizeof(std::uint64_t) ? base::concat("bytes ", offset(), " to ", offset() + size - 1)
                                            : base::concat("byte ", offset());
    if (size <= elementSize())
        return base::concat("element ", index());
    return base::concat("elements ", index(), " to ", floorDivide(offsetInLimit() + size - 1, elementSize()));
}

} // namespace dpucheck::rules
