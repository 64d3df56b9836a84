#include "debug/why/whole_why.h"

#include "base/text.h"
#include "debug/values/display.h"

namespace dpucheck::debug {
namespace {

/// Each costs a check of a DPU and a walk back through it.
constexpr unsigned kMostCrossings = 8;
constexpr std::int64_t kMostComparedBytes = 4096, kBytesAround = 16;

Home homeAt(dpu::Space space, std::int64_t address) {
    return {space == dpu::Space::Mram ? Home::Kind::Mram : Home::Kind::Wram, static_cast<dpu::Address>(address)};
}

void putOn(Why& why, const std::string& dpu) {
    for (Why::Link& link : why.links) {
        link.dpu = dpu;
        link.contribution.scope = nullptr; // Its timeline may be closed before the answer is read.
    }
}

/// Returns the index that the first of them gets.
std::size_t append(std::vector<Why::Link>& links, std::vector<Why::Link> more) {
    const std::size_t first = links.size();
    for (Why::Link& link : more) {
        for (const std::size_t input : std::exchange(link.contribution.inputs, {}))
            link.contribution.inputs.insert(first + input);
        links.push_back(std::move(link));
    }
    return first;
}

std::string sentBytes(const Tape& tape, const Tape::Note& note, const dpu::Span& wanted) {
    std::string bytes;
    std::int64_t at = note.span.begin;
    tape.readData(note, [&](std::span<const std::byte> part) {
        const std::int64_t begin = std::max(at, wanted.begin), end = std::min(at + std::ssize(part), wanted.end);
        if (begin < end)
            bytes += base::textOfBytes(part.subspan(begin - at, end - begin));
        at += std::ssize(part);
    });
    return bytes;
}

} // namespace

const Fetches& WholeWhy::fetches() {
    return fetches_ ? *fetches_ : fetches_.emplace(run_, stop_);
}

Timeline& WholeWhy::timelineOf(const WholeRun::Dpu& dpu) {
    if (&dpu == given_.first)
        return *given_.second;
    if (&dpu != opened_.first) {
        opened_ = {};
        opened_ = {&dpu, run_.open(dpu, stop_)};
    }
    return *opened_.second;
}

Why WholeWhy::stepsOf(const Fetch& fetch, Datum datum) {
    Timeline& timeline = timelineOf(*fetch.dpu);
    const View view{timeline.state().value(), *timeline.executable(), types_};
    const Datum first = firstScalarIn(view, datum.span());
    Why::Link link{{.kind = Contribution::Kind::HostFetch, .record = fetch.record, .times = 1},
                   run_.locate(fetch.call->stack->line())};
    link.location.column = 0;
    link.source = link.subject = nameOf(view, first.span());
    link.value = textOf(view, first, true);
    link.message = base::concat("the host fetched ", link.subject, " = ", link.value, " from DPU ", fetch.dpu->name);
    Why onDpu = explain(timeline, link.subject, std::move(datum), engine::kNoTasklet, stop_);
    Why why{onDpu.place, onDpu.value, fetch.record, {std::move(link)}, {0}};
    append(why.links, std::move(onDpu.links));
    for (const std::size_t root : onDpu.roots)
        why.links.front().contribution.inputs.insert(root + 1);
    putOn(why, fetch.dpu->name);
    return why;
}

Why WholeWhy::explainFetched(const std::string& place, const Fetch& fetch) {
    Timeline& timeline = timelineOf(*fetch.dpu);
    timeline.seek(fetch.record);
    if (!timeline.state() || timeline.position() != fetch.record)
        throw base::Error(base::concat("DPU ", fetch.dpu->name, " cannot be played as far as that call"));
    Why why = stepsOf(fetch, firstScalarIn({timeline.state().value(), *timeline.executable(), types_}, fetch.span));
    why.place = place;
    why.dpu = fetch.dpu->name;
    followHost(why);
    return why;
}

Why WholeWhy::followed(Why why) {
    putOn(why, why.dpu = given_.first->name);
    followHost(why);
    return why;
}

std::optional<Fetch> WholeWhy::sourceOf(const Why::Link& sent) {
    const dpu::Span& used = sent.contribution.used;
    const WholeRun::Dpu& dpu = run_.dpuNamed(sent.dpu);
    const Tape tape(dpu.trace);
    const Tape::Note* note = tape.callAt(sent.contribution.record);
    const WholeRun::Call* call = note ? run_.callAtOrAfter(note->call) : nullptr;
    if (!call || call->number != note->call)
        return std::nullopt;
    std::int64_t end = note->span.begin;
    const auto extent = std::ranges::find_if(note->extents, [&](const engine::HostExtent& one) {
        return (end += static_cast<std::int64_t>(std::min<std::uint64_t>(one.size, dpu::kMramBytes))) > used.begin;
    });
    if (extent == note->extents.end() || extent->address == 0)
        return std::nullopt;
    std::optional<Fetch> fetch = fetches().latestTo(extent->address + extent->size - (end - used.begin), *call);
    if (!fetch)
        return std::nullopt;

    // A host that fills a buffer afresh often puts the same zeros there, so what follows must agree too.
    const std::int64_t room = std::min({end - used.begin, fetch->span.end - fetch->span.begin, kMostComparedBytes});
    const std::int64_t size = std::min(used.end - used.begin, room);
    std::string bytes =
        sentBytes(tape, *note, {used.space, used.begin, used.begin + std::min(size + kBytesAround, room)});
    if (bytes.find_first_not_of('\0') < static_cast<std::size_t>(size))
        bytes.resize(size);
    Timeline& timeline = timelineOf(*fetch->dpu);
    timeline.seek(fetch->record);
    if (!timeline.state() || timeline.position() != fetch->record || bytes.empty())
        return std::nullopt;
    const View view{timeline.state().value(), *timeline.executable(), types_};
    for (std::int64_t at = 0; at < std::ssize(bytes); ++at)
        if (const Byte byte = byteAt(view, homeAt(fetch->span.space, fetch->span.begin + at));
            byte.state != Byte::State::Known || byte.bits != static_cast<std::uint8_t>(bytes[at]))
            return std::nullopt;
    fetch->span.end = fetch->span.begin + size;
    return fetch;
}

void WholeWhy::followHost(Why& why) {
    std::map<std::tuple<const WholeRun::Dpu*, std::uint64_t, std::int64_t>, std::size_t> known;
    for (std::size_t index = 0; index < why.links.size() && !run_.calls().empty(); ++index) {
        const std::optional<Fetch> fetch =
            why.links[index].contribution.kind == Contribution::Kind::Host ? sourceOf(why.links[index]) : std::nullopt;
        if (!fetch)
            continue;
        why.links[index].message += base::concat(", as it had fetched it from DPU ", fetch->dpu->name);
        const auto key = std::tuple(fetch->dpu, fetch->record, fetch->span.begin);
        if (!known.contains(key) && known.size() == kMostCrossings) {
            why.links[index].message += "; that is not followed further";
            continue;
        }
        if (!known.contains(key))
            known[key] = append(why.links, stepsOf(*fetch, {.type = types_.arrayOf(types_.integer(1, false),
                                                                                   fetch->span.end - fetch->span.begin),
                                                            .home = homeAt(fetch->span.space, fetch->span.begin)})
                                               .links);
        why.links[index].contribution.inputs.insert(known[key]);
    }
}

} // namespace dpucheck::debug
