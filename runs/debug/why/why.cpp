#include "debug/why/why.h"

#include "base/text.h"
#include "debug/values/display.h"
#include "debug/values/expression.h"
#include "debug/values/operators.h"

#include <numeric>

namespace dpucheck::debug {
namespace {

/// A local that lives in the register goes by its name.
NamedDatum resultOf(const View& view, const Contribution& computation) {
    const dpu::Instruction& instruction = view.state.code()->at(computation.pc).instruction;
    const unsigned number = instruction.lowDestination();
    if (const std::vector<Frame> frames = framesOf(view, computation.tasklet); !frames.empty())
        for (NamedDatum& local : localsOf(view, frames.front()))
            if (!local.datum.bytes.empty() && local.datum.bytes[0].home.kind == Home::Kind::Register &&
                local.datum.bytes[0].home.address == number)
                return local;
    if (number == dpu::kNoRegister)
        return {};
    const std::array<Byte, 4> bytes =
        bytesOf(view.state.tasklet(computation.tasklet).registers.at(number), {Home::Kind::Register, number});
    return {base::concat('r', number), {.type = view.types.integer(4, true), .bytes = {bytes.begin(), bytes.end()}}};
}

std::string messageOf(const Why::Link& link) {
    using enum Contribution::Kind;
    const Contribution& done = link.contribution;
    const std::string result = link.value.empty() ? link.subject : base::concat(link.subject, " = ", link.value);
    const std::string actor = base::concat("tasklet ", done.tasklet),
                      used = base::counted(done.used.end - done.used.begin, "byte");
    switch (done.kind) {
    case Store: return base::concat(actor, " stored ", result);
    case Compute:
        return base::concat(actor, done.inputs.empty() ? " set " : " computed ", result.empty() ? "a carry" : result);
    case Fetch:
    case WriteBack:
        return base::concat(actor, done.kind == Fetch ? " fetched " : " wrote back ", done.read.end - done.read.begin,
                            " bytes from ", link.source, " to ", link.target,
                            link.subject == link.target ? ", starting with " + link.value : ", so " + result);
    case Host: return base::concat("the host copied ", result, link.hasMore ? ", and more that was used" : "");
    case Initial: return base::concat("the program's initial data has ", result);
    case HostFetch:
    case Undefined: break;
    }
    return base::concat("nobody had written ", link.target, " (", used, ')');
}

/// When its result can be read: the loader's needs the program to be complete.
std::uint64_t momentAfter(Timeline& timeline, const Contribution& done, std::uint64_t last) {
    if (done.kind == Contribution::Kind::Initial)
        return timeline.findFirst({.step = [](const auto&, const auto&, dpu::Pc) { return true; }}, done.record, last)
            .record;
    return done.record + (done.kind == Contribution::Kind::Undefined ? 0 : 1);
}

Why::Link linkOf(Timeline& timeline, TypeShelf& types, const Contribution& done, std::uint64_t last) {
    Why::Link link{done};
    if (done.scope && done.scope->at.line != 0) {
        const adapters::ProgramSources& sources = done.executable->sources;
        link.location = {.file = sources.displayPath(done.scope->at.file),
                         .line = done.scope->at.line,
                         .text = sources.profileOf(done.scope->at.file).text};
    } else if (done.kind == Contribution::Kind::Host) {
        link.location = timeline.hostLineAt(done.record);
        link.location.column = 0;
    }
    timeline.seek(momentAfter(timeline, done, last));
    if (timeline.state()) {
        const View view{*timeline.state(), *timeline.executable(), types};
        NamedDatum first = done.used.empty() ? resultOf(view, done) : NamedDatum{"", firstScalarIn(view, done.used)};
        link.subject = done.used.empty() ? first.name : nameOf(view, first.datum.span());
        link.hasMore = !done.used.empty() && done.used.end > first.datum.span().end;
        link.value = first.datum.type ? textOf(view, first.datum, true) : "";
        const bool isDma = done.kind == Contribution::Kind::Fetch || done.kind == Contribution::Kind::WriteBack;
        link.target = isDma ? nameOf(view, done.written) : link.subject;
        link.source = isDma ? nameOf(view, done.read) : "";
    }
    link.message = messageOf(link);
    return link;
}

} // namespace

Datum firstScalarIn(const View& view, const dpu::Span& bytes) {
    const engine::Object object = view.state.objectAt(bytes.space, bytes.begin);
    const std::vector<engine::TypePart> parts =
        object.variable ? engine::partsAt(object.variable->type, bytes.begin - object.address)
                        : std::vector<engine::TypePart>();
    const engine::Type* type = !parts.empty() ? parts.back().type : object.variable ? object.variable->type : nullptr;
    const std::int64_t size = bytes.end - bytes.begin,
                       offset = !parts.empty() ? parts.back().offset : bytes.begin - object.address;
    // Buffers of bytes hold wider values as often as not.
    const bool isTyped = type && type->isScalar() && (type->size > 1 || size < 4);
    return {.type = isTyped ? type
                            : view.types.integer(size >= 4   ? 4
                                                 : size >= 2 ? 2
                                                             : 1,
                                                 true),
            .home = {bytes.space == dpu::Space::Mram ? Home::Kind::Mram : Home::Kind::Wram,
                     static_cast<dpu::Address>(bytes.begin - (isTyped ? offset : 0))}};
}

Why explain(Timeline& timeline, std::string place, Datum datum, int tasklet, const std::stop_token& stop) {
    TypeShelf types;
    const View view{*timeline.state(), *timeline.executable(), types};
    // An address that was worked out has no history, so it stands for what is there.
    if (!datum.isInMemory() && !datum.local && datum.type->kind == engine::Type::Kind::Pointer &&
        std::ranges::all_of(datum.bytes, [](const Byte& byte) { return byte.home.kind == Home::Kind::None; })) {
        datum = targetOf(datum, integerIn(view, datum));
        datum.type = datum.type ? datum.type : types.integer(4, true);
    }
    Why why{std::move(place), textOf(view, datum), timeline.position()};
    std::vector<Asked> bytes;
    if (const dpu::Span span = datum.span(); datum.isInMemory()) {
        if (span.end > (span.space == dpu::Space::Mram ? view.state.chip().mramBytes : view.state.chip().wramBytes))
            throw base::Error(base::concat('`', why.place, "` is outside memory"));
        bytes.push_back({datum.home, static_cast<std::uint32_t>(span.end - span.begin)});
    }
    for (const Byte& byte : datum.bytes)
        if (byte.home.kind != Home::Kind::None)
            bytes.push_back({byte.home});
    if (bytes.empty())
        throw base::Error(
            base::concat('`', why.place, "` is kept neither in memory nor in a register, so it has no history"));

    const Slice slice = sliceOf(timeline, why.record, bytes, tasklet, stop);
    why.roots = slice.roots;
    why.links.resize(slice.contributions.size());
    // Playing forward is the cheap way round.
    std::vector<std::size_t> order(why.links.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t index) { return slice.contributions[index].record; });
    for (const std::size_t index : order)
        why.links[index] = linkOf(timeline, types, slice.contributions[index], why.record);
    return why;
}

Why explainLast(Timeline& timeline, const std::string& place) {
    const Expression expression(place);
    timeline.seek(timeline.end());
    TypeShelf types;
    const View view{*timeline.state(), *timeline.executable(), types};
    return explain(timeline, place, expression.evaluate(view, nullptr), engine::kNoTasklet);
}

} // namespace dpucheck::debug
