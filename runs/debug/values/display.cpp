#include "debug/values/display.h"

#include "base/text.h"
#include "debug/values/waiting.h"
#include "dpu/runtime/names.h"

namespace dpucheck::debug {
namespace {

using engine::Type;

constexpr std::size_t kLongestText = 160;

std::string originOf(const View& view, const Byte& byte) {
    using Source = engine::UseEvent::Source;
    const engine::ValueOrigin& origin = view.state.originOf(byte.origin);
    const std::string_view from = (byte.origin & engine::kOriginComputed) != 0 ? "computed from " : "from ";
    const bool wasRead = (byte.origin & engine::kOriginRead) != 0;
    if (origin.source == Source::Mram || origin.source == Source::Stray) {
        const dpu::Address address = wasRead ? origin.mramAddress : byte.home.address - origin.distance;
        return base::concat(from, nameOf(view, dpu::spanOf(dpu::Space::Mram, address, std::max(origin.size, 1U))),
                            origin.source == Source::Mram ? ", which nobody wrote" : ", beyond its variable",
                            "; fetched at ", view.lineOf(origin.fetch));
    }
    if (origin.read != engine::kNoSite) {
        const engine::Object& object = origin.object;
        const std::string name =
            object.variable ? engine::pathWithin(*object.variable, origin.address - object.address, origin.size)
            : object.kind == engine::Object::Kind::Heap && object.born != engine::kNoSite
                ? "the block from " + view.lineOf(object.born)
                : "the stack";
        return base::concat(from, name, ", read at ", view.lineOf(origin.read), " before any write");
    }
    const engine::Object block = byte.home.kind == Home::Kind::Wram
                                     ? view.state.objectAt(dpu::Space::Wram, byte.home.address)
                                     : engine::Object();
    return !wasRead && block.kind == engine::Object::Kind::Heap && block.born != engine::kNoSite
               ? "not written since its allocation at " + view.lineOf(block.born)
               : "never written";
}

std::string lackOf(const View& view, const Datum& scalar, bool isBrief) {
    const std::vector<Byte> bytes = bytesOf(view, scalar);
    if (std::ranges::count(bytes, Byte::State::OptimisedOut, &Byte::state) != 0)
        return "<optimised out>";
    if (std::ranges::count(bytes, Byte::State::Overwritten, &Byte::state) != 0)
        return isBrief ? "<optimised out>" : "<optimised out: a call has overwritten its register>";
    const auto undefined = std::ranges::find_if(bytes, &Byte::undefined);
    if (undefined == bytes.end())
        return scalar.isInMemory() &&
                       scalar.span().end > (scalar.home.kind == Home::Kind::Mram ? view.state.chip().mramBytes
                                                                                 : view.state.chip().wramBytes)
                   ? "<outside memory>"
                   : "<unknown>";
    const bool isWhole = scalar.bitSize != 0 || std::ranges::count(bytes, 0xff, &Byte::undefined) == std::ssize(bytes);
    return base::concat(isWhole ? "<undefined" : "<partly undefined", isBrief ? "" : ": " + originOf(view, *undefined),
                        '>');
}

/// Nothing unless it is known up to its end, or for as much as is shown.
std::optional<std::string> stringIn(const View& view, const Datum& characters) {
    std::string text = "\"";
    for (std::uint32_t index = 0; index < characters.type->length(); ++index) {
        const std::optional<std::uint64_t> bits = bitsOf(view, elementOf(characters, index));
        if (!bits)
            return std::nullopt;
        if (*bits == 0)
            break;
        if (text.size() > kLongestText)
            return text + "\"...";
        text += engine::letterAsC(*bits, '"');
    }
    return text + '"';
}

std::string pointerText(const View& view, const Datum& pointer, std::uint64_t address) {
    const Type* pointee = pointer.type->plain().target;
    if (pointee && pointee->style == Type::Style::Function) {
        const engine::Function* function =
            address < view.program().code.size() ? view.program().code[address].function : nullptr;
        return function && address != 0 ? base::concat(base::hex(address), " <", function->name, '>')
                                        : base::hex(address);
    }
    const Datum target = targetOf(pointer, address);
    if (target.home.address >= dpu::kMramBytes)
        return base::hex(address);
    const bool inMram = target.home.kind == Home::Kind::Mram;
    std::string text = base::concat(base::hex(address), inMram ? " in MRAM" : "");
    if (address == 0 && !inMram)
        return text;
    if (target.type && target.type->style == Type::Style::Character) {
        const Type characters{Type::Kind::Array, 2 * kLongestText, target.type};
        if (const std::optional<std::string> string = stringIn(view, {&characters, target.home}))
            return base::concat(text, ' ', *string);
    }
    const dpu::Span bytes = dpu::spanOf(inMram ? dpu::Space::Mram : dpu::Space::Wram, target.home.address,
                                        target.type ? target.type->size : 1);
    const engine::Object object = view.state.objectAt(bytes.space, bytes.begin);
    if (object.kind == engine::Object::Kind::Heap)
        return object.dead ? text + " <freed>" : text;
    return object.variable || inMram ? base::concat(text, " <", nameOf(view, bytes), '>') : text;
}

void append(const View& view, const Datum& datum, std::string& text, bool isBrief = true) {
    const Type& type = *datum.type;
    if (const std::optional<std::string> waiting = waitingAt(view, datum)) {
        text += *waiting;
        return;
    }
    if (type.isScalar()) {
        const std::optional<std::uint64_t> bits = bitsOf(view, datum);
        text += !bits                              ? lackOf(view, datum, isBrief)
                : type.kind == Type::Kind::Pointer ? pointerText(view, datum, *bits)
                                                   : engine::valueAsC(&type, *bits, std::clamp(type.size, 1U, 8U));
        return;
    }
    if (!datum.isInMemory() &&
        std::ranges::count(datum.bytes, Byte::State::OptimisedOut, &Byte::state) == std::ssize(datum.bytes)) {
        text += "<optimised out>";
        return;
    }
    const bool isArray = type.kind == Type::Kind::Array;
    if (const auto string =
            isArray && type.element->style == Type::Style::Character ? stringIn(view, datum) : std::nullopt) {
        text += *string;
        return;
    }
    const std::vector<NamedDatum> members = childrenOf(view, datum);
    text += '{';
    for (std::size_t index = 0; index < (isArray ? type.length() : members.size()); ++index) {
        text += index == 0 ? "" : ", ";
        if (text.size() > kLongestText) {
            text += "...";
            break;
        }
        text += isArray ? "" : members[index].name + " = ";
        append(view, isArray ? elementOf(datum, static_cast<std::int64_t>(index)) : members[index].datum, text);
    }
    text += '}';
}

/// How many bytes from the address on belong to a row of such elements; 0 if it is in none.
std::int64_t roomFor(const Type& element, const engine::Object& object, dpu::Address address) {
    std::int64_t offset = std::int64_t{address} - object.address;
    if (object.kind == engine::Object::Kind::Heap)
        return object.dead || object.born == engine::kNoSite ? 0 : object.size - offset;
    if (!object.variable || !object.variable->type)
        return 0;
    const auto holdsThem = [&](const Type* type) {
        for (; type->kind == Type::Kind::Array; type = type->element)
            if (type->element->isScalar() ||
                (type->element->size == element.size && type->element->kind == element.kind))
                return true;
        return false;
    };
    const Type* type = object.variable->type;
    for (const engine::TypePart& part : engine::partsAt(type, offset)) {
        if (holdsThem(type))
            return type->size - offset;
        type = part.type;
        offset = part.offset;
    }
    return 0;
}

std::string spelling(const Type* type, unsigned depth = 0) {
    constexpr unsigned kDeepest = 8;
    std::string lengths;
    for (; type && type->name.empty() && type->kind == Type::Kind::Array; type = type->element)
        lengths += base::concat('[', type->length(), ']');
    if (!type || !type->name.empty() || type->kind != Type::Kind::Pointer || depth == kDeepest)
        return (type && !type->name.empty() ? type->name : "void") + lengths;
    return base::concat(spelling(type->plain().target, depth + 1), " *", lengths);
}

} // namespace

std::string textOf(const View& view, const Datum& datum, bool isBrief) {
    std::string text;
    append(view, datum, text, isBrief);
    return text;
}

std::string typeNameOf(const Datum& datum) {
    return (datum.pointsToMram ? std::string(dpu::name::kMramPointer) + ' ' : "") + spelling(datum.type);
}

std::string nameOf(const View& view, const dpu::Span& bytes) {
    const engine::Object object = view.state.objectAt(bytes.space, bytes.begin);
    const std::int64_t offset = bytes.begin - object.address;
    if (object.variable) {
        // A longer stretch goes by the element at which it starts.
        const Type* element = engine::innermostElement(object.variable->type);
        const std::int64_t size = bytes.end - bytes.begin;
        return engine::pathWithin(*object.variable, offset,
                                  element && size < object.size ? std::min<std::int64_t>(size, element->size) : size);
    }
    if (object.kind == engine::Object::Kind::Heap && object.born != engine::kNoSite)
        return base::concat(offset == 0 && bytes.end - bytes.begin > 8 ? "" : base::concat("byte ", offset, " of "),
                            "the block from ", view.lineOf(object.born));
    if (std::ranges::any_of(view.state.tasklets(),
                            [&](const engine::Tasklet& owner) { return owner.stackSpan().overlaps(bytes); }))
        return "the stack at " + base::hex(bytes.begin);
    if (bytes.space == dpu::Space::Mram && bytes.begin >= view.program().mramHeapStart)
        return base::concat(dpu::name::kMramHeap, '+', bytes.begin - view.program().mramHeapStart);
    return base::concat(bytes.space == dpu::Space::Mram ? "MRAM " : "WRAM ", base::hex(bytes.begin));
}

std::vector<NamedDatum> childrenOf(const View& view, const Datum& datum) {
    if (datum.type->name == dpu::name::kMutexType)
        return {};
    if (datum.type->kind == Type::Kind::Pointer) {
        const std::optional<std::uint64_t> address = bitsOf(view, datum);
        const Datum target = targetOf(datum, address.value_or(0));
        if (!address || !target.type || (*address == 0 && target.home.kind == Home::Kind::Wram))
            return {};
        return target.type->members.empty() ? std::vector<NamedDatum>{{"*", target}} : childrenOf(view, target);
    }
    std::vector<NamedDatum> children;
    for (const Type::Member& member : datum.type->members)
        if (!member.name.empty())
            children.push_back({member.name, memberOf(view, datum, member)});
        else if (!member.type->members.empty())
            std::ranges::move(childrenOf(view, memberOf(view, datum, member)), std::back_inserter(children));
    return children;
}

std::optional<Datum> elementsOf(const View& view, const Datum& datum) {
    if (datum.type->kind == Type::Kind::Array)
        return datum;
    const bool isPointer = datum.type->kind == Type::Kind::Pointer && datum.type->name != dpu::name::kMutexType;
    const std::optional<std::uint64_t> address = isPointer ? bitsOf(view, datum) : std::nullopt;
    const Datum first = address ? targetOf(datum, *address) : Datum();
    if (!first.type || first.home.address >= dpu::kMramBytes)
        return std::nullopt;
    const engine::Object object = view.state.objectAt(first.span().space, first.home.address);
    const std::int64_t length = roomFor(*first.type, object, first.home.address) / first.type->size;
    return length > 1 ? std::optional(arrayFrom(view, first, length)) : std::nullopt;
}

} // namespace dpucheck::debug
