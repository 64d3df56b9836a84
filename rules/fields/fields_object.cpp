#include "rules/fields/fields_builder.h"
#include "rules/fields/object_part.h"

#include <algorithm>

namespace dpucheck::rules {
namespace {

using Pick = ObjectPart (*)(const Facts&);

ObjectPart ownObject(const Facts& facts) {
    return {facts.vocabulary.program(), facts.event.object, facts.event.address, facts.event.size};
}

ObjectPart neighbour(const Facts& facts) {
    const auto& access = static_cast<const engine::AccessEvent&>(facts.event);
    const std::int64_t size = std::max<std::int64_t>(access.excess.end - access.excess.begin, 0);
    return {facts.vocabulary.program(), access.neighbour, access.excess.begin, static_cast<std::uint32_t>(size)};
}

ObjectPart mramSource(const Facts& facts) {
    const auto& use = static_cast<const engine::UseEvent&>(facts.event);
    return {facts.vocabulary.program(), use.mramObject, use.mramAddress,
            use.fetch != engine::kNoSite || use.source == engine::UseEvent::Source::Unsent ? use.size : 0};
}

Names kindNames() {
    return {"none", "global", "stack", "heap"};
}

template <typename Member>
auto its(Member engine::Object::*member) {
    return [member](const ObjectPart& part) { return part.object.*member; };
}

PlaceRef declaration(const ObjectPart& part) {
    const engine::Variable* variable = part.object.variable;
    return {engine::kNoSite,
            variable && !part.object.isRuntimes() && variable->declared.line != 0 ? variable : nullptr};
}

dpu::Span extent(const ObjectPart& part) {
    return part.object.span();
}

void addFamily(std::vector<Field>& table, std::string_view prefix, EventSet events, Pick pick) {
    FieldGroup object(table, prefix, events, pick);
    object.add("name", &ObjectPart::name, "The name of the variable; empty if it is none.");
    object.choice("kind", its(&engine::Object::kind), kindNames(), "What it is; MRAM variables are `global`.");
    object.choice("space", its(&engine::Object::space), spaceNames(), "The memory that it is in.");
    object.add("address", its(&engine::Object::address), "Its first byte, as an offset in that memory.");
    object.add("size", its(&engine::Object::size), "Its size in bytes.");
    object.add("offset", &ObjectPart::offset, "How far from its start the bytes in question are.");
    object.add("index", &ObjectPart::index, "Their element in an array; else the offset divided by their size.");
    object.add("owner", its(&engine::Object::owner), "The tasklet on whose stack it is, else -1.");
    object.add(
        "runtime", [](const ObjectPart& part) { return part.object.isRuntimes(); },
        "It is a variable of the DPU runtime.");
    object.add("part", &ObjectPart::partLayout, "In words, the row or member that an access has left; else empty.");
    object.add("dead", its(&engine::Object::dead), "It was freed, or its function has returned.");
    object.choice("allocator", its(&engine::Object::allocator), allocatorNames(), "The heap that it came from.");
    object.add("description", &ObjectPart::description, "In words: \"`factors`\", \"a 64-byte heap block\".");
    object.add("path", &ObjectPart::path, "The bytes in question, in words: \"`factors[5]`\".");
    object.add("position", &ObjectPart::position, "In words: \"one element past the end\"; empty inside the object.");
    object.add("layout", &ObjectPart::layout, "In words: \"5 elements of 4 bytes, in WRAM at 0xd8\".");
    object.add("element", &ObjectPart::element, "In words: \"element 5\", \"byte 20\".");
    object.add("bytes", extent, "All of its bytes.");
    object.add("declaration", declaration, "Where the variable is declared.");
    object.code("allocation", its(&engine::Object::born), "Where the block was allocated, or the frame made.");
    object.code("release", its(&engine::Object::died), "Where the block was freed, or the function returned.");
}

/// Only for the event's own object, the one that accesses are gated by.
void addLimits(std::vector<Field>& table) {
    const auto limit = [&](std::string_view name, Possible (*possible)(const Assumption&)) {
        for (Field& field : table)
            if (field.name == name)
                field.possible = possible;
    };
    limit("object.name", [](const Assumption& given) {
        if (given.global)
            return Possible::oneOf({given.global->name});
        if (given.object == engine::Object::Kind::None || given.object == engine::Object::Kind::Heap)
            return Possible::oneOf({""});
        if (given.object != engine::Object::Kind::Stack)
            return Possible::oneOf(given.vocabulary.variables());
        Names locals = {""};
        for (const engine::Function& function : given.vocabulary.program().functions)
            for (const engine::Local& local : function.locals)
                locals.push_back(local.name);
        return Possible::oneOf(std::move(locals));
    });
    limit("object.kind", [](const Assumption& given) {
        return Possible::oneOf(given.object ? Names{kindNames()[static_cast<std::size_t>(*given.object)]}
                                            : kindNames());
    });
    limit("object.size", [](const Assumption& given) {
        if (given.global)
            return Possible::exactly(given.global->size);
        return Possible::between(0, given.object == engine::Object::Kind::None ? 0 : UINT32_MAX);
    });
    limit("object.dead", [](const Assumption& given) {
        return Possible::condition(!given.ordinary || given.kind != engine::EventKind::Access, true);
    });
    for (const std::string_view name : {"object.offset", "object.index"})
        limit(name, [](const Assumption& given) {
            if (!given.ordinary || given.kind != engine::EventKind::Access)
                return Possible{};
            return Possible::between(0, given.global ? given.global->size : dpu::kMramBytes);
        });
}

} // namespace

void addObjectFields(std::vector<Field>& table) {
    addFamily(table, "object.",
              eventSet(engine::EventKind::Access, engine::EventKind::Dma, engine::EventKind::Transfer,
                       engine::EventKind::Alloc, engine::EventKind::Free, engine::EventKind::Leak,
                       engine::EventKind::Use, engine::EventKind::Race, engine::EventKind::Rerun,
                       engine::EventKind::Overlap, engine::EventKind::Range),
              ownObject);
    addLimits(table);
    addFamily(table, "neighbour.", eventSet(engine::EventKind::Access), neighbour);
    addFamily(table, "source.", eventSet(engine::EventKind::Use), mramSource);
}

} // namespace dpucheck::rules
