// The fields of what passes between host and DPU: the host's buffers, and ranges of MRAM.

#include "base/text.h"
#include "rules/fields/fields_builder.h"

namespace dpucheck::rules {
namespace {

using engine::EventKind, engine::HostBuffer, engine::HostBufferEvent, engine::RangeEvent;

const engine::StrayBytes* straysOf(const Facts& facts) {
    return facts.event.kind == EventKind::Use ? static_cast<const engine::UseEvent&>(facts.event).sent : nullptr;
}

const HostBuffer& bufferOf(const Facts& facts) {
    static const HostBuffer none;
    if (facts.event.kind == EventKind::HostBuffer)
        return static_cast<const HostBufferEvent&>(facts.event).buffer;
    return straysOf(facts) ? straysOf(facts)->buffer : none;
}

std::string bufferInWords(const HostBuffer& buffer) {
    const std::string size = base::counted(static_cast<std::int64_t>(buffer.size), "byte");
    if (buffer.kind == HostBuffer::Kind::Unknown)
        return "a buffer";
    if (buffer.kind == HostBuffer::Kind::Static)
        return base::concat('`', buffer.name, "` (", size, ')');
    return base::concat(buffer.isFreed ? "a freed block of " : "a block of ", size);
}

void addBufferFields(std::vector<Field>& table) {
    FieldGroup buffer(table, "buffer.", eventSet(EventKind::HostBuffer, EventKind::Use), bufferOf);
    buffer.choice("kind", &HostBuffer::kind, {"unknown", "heap", "static"},
                  "What the host's buffer lies in. For `use` it is the one that the bytes were sent from, if "
                  "`use.source` is `host`.");
    buffer.add("name", &HostBuffer::name, "The name of a static variable.");
    buffer.add("description", bufferInWords, "The block or variable, in words.");
    buffer.add("size", &HostBuffer::size, "How many bytes it has; of a block, as many as were asked for.");
    buffer.add("freed", &HostBuffer::isFreed, "The block was freed before the call.");
    buffer.add("offset", &HostBuffer::offset, "Where in it the bytes of one DPU start.");
    buffer.add("length", &HostBuffer::length, "How many those are.");
    buffer.add("excess", &HostBuffer::excess, "How many of them are outside it.");
    buffer.add(
        "allocation", [](const HostBuffer& one) { return placeInHost(one.allocation); },
        "Where it was allocated or declared.");
    buffer.add(
        "release", [](const HostBuffer& one) { return placeInHost(one.release); }, "Where it was freed.");
    FieldGroup(table, "buffer.", eventSet(EventKind::Use), [](const Facts& facts) -> const Facts& { return facts; })
        .add(
            "copy", [](const Facts& facts) { return placeInHost(straysOf(facts) ? straysOf(facts)->copy : nullptr); },
            "The copy that sent the bytes.");
    auto mishap = fieldsOf<HostBufferEvent>(table, "buffer.", eventSet(EventKind::HostBuffer));
    mishap.choice("state", &HostBufferEvent::state, {"outside", "changed", "released", "unpushed"},
                  "The copy goes `outside` it; or it was `changed` or `released` while a queued copy owned it; or it "
                  "was prepared and stays `unpushed`.");
    mishap.add(
        "launched", [](const HostBufferEvent& event) { return event.launch != nullptr; },
        "A launch followed its preparation.");
    mishap.add(
        "launch", [](const HostBufferEvent& event) { return placeInHost(event.launch); }, "That launch.");
}

const RangeEvent& rangeOf(const Facts& facts) {
    return static_cast<const RangeEvent&>(facts.event);
}

void addRangeFields(std::vector<Field>& table) {
    auto range = fieldsOf<RangeEvent>(table, "range.", eventSet(EventKind::Range));
    FieldGroup placed(table, "range.", eventSet(EventKind::Range),
                      [](const Facts& facts) -> const Facts& { return facts; });
    const auto addBytes = [&](std::string_view prefix, dpu::Span (*spanOf)(const RangeEvent&), std::string_view doc) {
        const auto first = [=](const Facts& facts) {
            return offsetInMram(facts.vocabulary.program(), spanOf(rangeOf(facts)).begin);
        };
        placed.add(base::concat(prefix, "first"), first, doc);
        placed.add(
            base::concat(prefix, "last"),
            [=](const Facts& facts) {
                const dpu::Span span = spanOf(rangeOf(facts));
                return first(facts) + span.end - span.begin - 1;
            },
            "The last of them.");
    };
    range.choice("fate", &RangeEvent::fate, {"unread", "unfetched", "overrun"},
                 "The DPU leaves the host's input `unread`, the host leaves the DPU's output `unfetched`, or a walk "
                 "through one array of the MRAM heap runs on into the next.");
    range.choice(
        "miss", &RangeEvent::miss, {"shifted", "elsewhere", "short", "stale"},
        "The reader takes as much on the other side (`shifted`), takes none of the writer's bytes (`elsewhere`), or "
        "stops `short`. An overrun is `stale` if it relies on bytes that were not sent for this launch.");
    range.add("common", &RangeEvent::isCommon, "Correct programs do the same, as when they pad to a whole block.");
    range.add("has_reader", &RangeEvent::hasSite, "`site` is a DMA that has read or written the array.");
    range.add("writes", &RangeEvent::writes, "The overrun is a write.");
    addBytes(
        "", [](const RangeEvent& event) { return event.touched[0]; },
        "The first of the bytes that are left or run into, counted from the start of `object` or of the MRAM heap.");
    range.add(
        "copy", [](const RangeEvent& event) { return placeInHost(event.copyStack); },
        "The host's copy that sent or missed them, or that marks out the array which the walk has left.");
    addBytes(
        "copy_", [](const RangeEvent& event) { return event.copy; }, "The first byte of that copy.");
    addBytes(
        "instead_", [](const RangeEvent& event) { return event.instead; },
        "The first byte that the reader takes in their place.");
    range.choice("instead_writer", &RangeEvent::insteadWriter, {"nobody", "host", "dpu"},
                 "Who wrote that byte; of an overrun, the bytes that it runs into.");
    range.add(
        "instead_copy", [](const RangeEvent& event) { return placeInHost(event.insteadStack); },
        "If the host did, its copy.");
    range.add(
        "instead_line",
        [](const RangeEvent& event) { return event.insteadStack ? event.insteadStack->line().line : 0; },
        "The line of that copy; 0 if it is not known.");
}

} // namespace

void addBoundaryFields(std::vector<Field>& table) {
    FieldGroup(table, "use.", eventSet(EventKind::Use), [](const Facts& facts) -> const Facts& { return facts; })
        .add(
            "mram_offset",
            [](const Facts& facts) {
                return offsetInMram(facts.vocabulary.program(),
                                    static_cast<const engine::UseEvent&>(facts.event).mramAddress);
            },
            "For a value from MRAM: where it was, counted from the start of its variable or of the MRAM heap.");
    addBufferFields(table);
    addRangeFields(table);
}

} // namespace dpucheck::rules
