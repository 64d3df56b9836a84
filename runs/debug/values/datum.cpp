#include "debug/values/datum.h"

#include "base/text.h"
#include "dpu/runtime/names.h"

namespace dpucheck::debug {
namespace {

using engine::Type;

Datum partOf(const Datum& whole, const Type* type, std::int64_t offset, std::size_t size) {
    Datum part{.type = type, .pointsToMram = whole.pointsToMram};
    if (whole.isInMemory())
        part.home = {whole.home.kind, static_cast<dpu::Address>(whole.home.address + offset)};
    else if (offset >= 0 && offset + size <= whole.bytes.size())
        part.bytes.assign(whole.bytes.begin() + offset, whole.bytes.begin() + offset + size);
    return part;
}

} // namespace

const Type* TypeShelf::integer(std::uint32_t size, bool isSigned) {
    const Type::Kind kind = isSigned ? Type::Kind::Signed : Type::Kind::Unsigned;
    return &types_
                .try_emplace(
                    {kind, size, nullptr},
                    Type{.kind = kind, .size = size, .name = base::concat(isSigned ? "int" : "uint", 8 * size, "_t")})
                .first->second;
}

const Type* TypeShelf::real(std::uint32_t size) {
    return &types_
                .try_emplace({Type::Kind::Float, size, nullptr},
                             Type{.kind = Type::Kind::Float, .size = size, .name = size == 4 ? "float" : "double"})
                .first->second;
}

const Type* TypeShelf::pointerTo(const Type* target) {
    return &types_
                .try_emplace({Type::Kind::Pointer, 4, target},
                             Type{.kind = Type::Kind::Pointer, .size = 4, .target = target})
                .first->second;
}

const Type* TypeShelf::arrayOf(const Type* element, std::uint32_t length) {
    return &types_
                .try_emplace({Type::Kind::Array, length, element},
                             Type{.kind = Type::Kind::Array, .size = length * element->size, .element = element})
                .first->second;
}

const Type* TypeShelf::mutex() {
    static const Type kMutex{.kind = Type::Kind::Pointer, .size = 4, .name = std::string(dpu::name::kMutexType)};
    return &kMutex;
}

std::string View::lineOf(engine::Site site) const {
    const dpu::Pc pc = state.userPc(site);
    const engine::Scope* scope = pc < program().code.size() ? program().code[pc].userScope() : nullptr;
    return scope && scope->at.line != 0
               ? base::concat(executable.sources.displayPath(scope->at.file), ':', scope->at.line)
               : base::hex(dpu::elfAddressOf(pc));
}

dpu::Span Datum::span() const {
    return dpu::spanOf(home.kind == Home::Kind::Mram ? dpu::Space::Mram : dpu::Space::Wram, home.address,
                       bitSize != 0 ? (bitOffset + bitSize + 7) / 8 : type->size);
}

Byte byteAt(const View& view, Home home) {
    const engine::StateView& state = view.state;
    Byte byte{.state = Byte::State::Unknown, .home = home};
    if (home.kind == Home::Kind::Wram && home.address < state.chip().wramBytes) {
        byte = bytesOf(state.wordAt(home.address), home).at(home.address % 4);
        byte.home = home;
        if (!state.isKnownAt(home.address))
            byte.state = Byte::State::Unknown;
    } else if (home.kind == Home::Kind::Mram && home.address < state.chip().mramBytes) {
        const auto [bits, undefined, origin] = state.mramAt(home.address);
        byte = {bits ? Byte::State::Known : Byte::State::Unknown, bits.value_or(0), undefined, origin, home};
    }
    return byte;
}

std::array<Byte, 4> bytesOf(const engine::Value& value, Home home) {
    std::array<Byte, 4> bytes;
    for (unsigned index = 0; index < bytes.size(); ++index)
        bytes[index] = {Byte::State::Known,
                        static_cast<std::uint8_t>(value.bits >> 8 * index),
                        static_cast<std::uint8_t>(value.undefined >> 8 * index),
                        value.origin,
                        {home.kind, home.address + (home.kind == Home::Kind::Register ? 0 : index)}};
    return bytes;
}

std::vector<Byte> bytesOf(const View& view, const Datum& scalar) {
    const dpu::Span span = scalar.span();
    std::vector<Byte> bytes = scalar.bytes;
    bytes.resize(std::min<std::int64_t>(span.end - span.begin, sizeof(std::uint64_t) + 1));
    for (unsigned index = 0; index < bytes.size(); ++index) {
        Byte& byte = bytes[index];
        if (scalar.isInMemory())
            byte = byteAt(view, {scalar.home.kind, scalar.home.address + index});
        // What the host did not send is a 0 all the same.
        if (byte.undefined != 0 && view.state.originOf(byte.origin).source == engine::UseEvent::Source::Unsent)
            byte.undefined = 0;
    }
    if (scalar.bitSize == 0)
        return bytes;
    for (unsigned index = 0; index < bytes.size(); ++index) {
        const Byte next = index + 1 < bytes.size() ? bytes[index + 1] : Byte();
        const unsigned mask = (1U << std::clamp<int>(scalar.bitSize - 8 * index, 0, 8)) - 1;
        bytes[index].bits = (bytes[index].bits | next.bits << 8) >> scalar.bitOffset & mask;
        bytes[index].undefined = (bytes[index].undefined | next.undefined << 8) >> scalar.bitOffset & mask;
    }
    return bytes;
}

std::optional<std::uint64_t> bitsOf(const View& view, const Datum& scalar) {
    const std::vector<Byte> bytes = bytesOf(view, scalar);
    std::uint64_t bits = 0;
    for (auto byte = bytes.rbegin(); byte != bytes.rend(); ++byte) {
        if (byte->state != Byte::State::Known || byte->undefined != 0)
            return std::nullopt;
        bits = bits << 8 | byte->bits;
    }
    const unsigned spare = 64 - scalar.bitSize;
    if (scalar.bitSize != 0 && scalar.type->kind == Type::Kind::Signed)
        bits = static_cast<std::int64_t>(bits << spare) >> spare;
    return bits;
}

Datum datumOf(const Type* type, std::uint64_t bits) {
    Datum datum{.type = type};
    for (unsigned index = 0; index < std::min<std::size_t>(type->size, sizeof bits); ++index)
        datum.bytes.push_back({Byte::State::Known, static_cast<std::uint8_t>(bits >> 8 * index)});
    return datum;
}

Datum datumOf(const View& view, const engine::Global& global) {
    // Without debug information a variable goes by its size.
    const Type* type =
        global.type ? global.type
                    : view.types.integer(std::has_single_bit(global.size) && global.size <= 8 ? global.size : 4, true);
    return {.type = type,
            .home = {global.space == dpu::Space::Mram ? Home::Kind::Mram : Home::Kind::Wram, global.address},
            .pointsToMram = isDeclaredMramPointer(view, global.name, global.declared, *type)};
}

Datum elementOf(const Datum& array, std::int64_t index) {
    const Type* element = array.type->element;
    return partOf(array, element, static_cast<std::int32_t>(index) * std::int64_t{element->size}, element->size);
}

Datum memberOf(const View& view, const Datum& record, const Type::Member& member) {
    Datum part = partOf(record, member.type, member.offset,
                        member.bitSize != 0 ? (member.bitOffset + member.bitSize + 7) / 8 : member.type->size);
    part.bitOffset = member.bitOffset;
    part.bitSize = member.bitSize;
    part.pointsToMram = isDeclaredMramPointer(view, member.name, member.declared, *member.type);
    return part;
}

Datum targetOf(const Datum& pointer, std::uint64_t address) {
    const Type* target = pointer.type->plain().target;
    const auto offset = static_cast<dpu::Address>(address);
    const bool isOuter = target && engine::innermostElement(target)->kind == Type::Kind::Pointer;
    // In `__mram_ptr int **p` the qualifier belongs to the inner pointer.
    const bool inMram = (pointer.pointsToMram && !isOuter) || offset >= dpu::kWramBytes;
    return {.type = target && target->size != 0 ? target : nullptr,
            .home = {inMram ? Home::Kind::Mram : Home::Kind::Wram, inMram ? offset & ~dpu::kMramBase : offset},
            .pointsToMram = pointer.pointsToMram && isOuter};
}

Datum arrayFrom(const View& view, const Datum& first, std::int64_t length) {
    if (!first.isInMemory() || first.bitSize != 0 || first.type->size == 0)
        throw base::Error("only what is in memory can start an array");
    if (length < 1 || length > dpu::kMramBytes / first.type->size)
        throw base::Error(base::concat("no array can have ", length, " of those"));
    return {.type = view.types.arrayOf(first.type, length), .home = first.home, .pointsToMram = first.pointsToMram};
}

bool isDeclaredMramPointer(const View& view, std::string_view name, const engine::SourcePoint& declared,
                           const Type& type) {
    const Type& pointer = *engine::innermostElement(&type);
    if (pointer.kind != Type::Kind::Pointer)
        return false;
    const Type* target = pointer.plain().target;
    const adapters::ProgramSources& sources = view.executable.sources;
    return sources.isDeclaredWith(declared, name, dpu::name::kMramPointer) ||
           sources.isDeclaredWith(pointer.declared, pointer.name, dpu::name::kMramPointer) ||
           (target && target->kind != Type::Kind::Pointer &&
            sources.isDeclaredWith(target->declared, target->name, dpu::name::kMramPointer));
}

} // namespace dpucheck::debug
