#include "base/text.h"
#include "rules/fields/fields_builder.h"

namespace dpucheck::rules {
namespace {

constexpr int kDmaAlignmentBits = 3;

Possible neverIfOrdinary(const Assumption& given) {
    return Possible::condition(!given.ordinary, true);
}

Possible anyUnsigned(const Assumption&) {
    return Possible::between(0, UINT32_MAX);
}

Possible dmaAddress(const Assumption& given) {
    return Possible::between(0, UINT32_MAX, given.ordinary ? kDmaAlignmentBits : 0);
}

Possible dmaSize(const Assumption& given) {
    return given.ordinary ? Possible::between(8, dpu::kMaxDmaBytes, kDmaAlignmentBits) : Possible{};
}

bool isLoadOrStore(const Assumption& given) {
    return !given.dma.value_or(true);
}

void addAccessFields(std::vector<Field>& table) {
    auto access = fieldsOf<engine::AccessEvent>(table, "access.", eventSet(engine::EventKind::Access));
    const auto unusual = [&](std::string_view name, bool engine::AccessEvent::*member, std::string_view doc) {
        access.add(name, member, doc).possible = neverIfOrdinary;
    };

    access.choice("kind", &engine::AccessEvent::write, {"read", "write"}, "What it does to the bytes.")
        .possible = [](const Assumption& given) {
        return given.write ? Possible::oneOf({*given.write ? "write" : "read"}) : Possible::oneOf({"read", "write"});
    };
    access.choice("space", &engine::Event::space, spaceNames(), "The memory that it touches.").possible =
        [](const Assumption& given) { return Possible::oneOf(isLoadOrStore(given) ? Names{"wram"} : spaceNames()); };
    access.add("address", &engine::Event::address, "Its first byte, as an offset in that memory.").possible =
        [](const Assumption& given) {
            if (!given.ordinary)
                return anyUnsigned(given);
            return Possible::between(0, (isLoadOrStore(given) ? dpu::kWramBytes : dpu::kMramBytes) - 1);
        };
    access.add("size", &engine::Event::size, "How many bytes it touches.").possible = [](const Assumption& given) {
        if (given.size)
            return Possible::exactly(*given.size);
        return Possible::between(1, !given.ordinary        ? dpu::kWramBytes
                                    : isLoadOrStore(given) ? sizeof(std::uint64_t)
                                                           : dpu::kMaxDmaBytes);
    };
    access.add("dma", &engine::AccessEvent::dma, "It is one side of a DMA.").possible = [](const Assumption& given) {
        return Possible::condition(given.dma.value_or(true), !given.dma.value_or(false));
    };
    access
        .choice("region", &engine::AccessEvent::region,
                {"global", "stack", "heap", "mram", "null", "unallocated", "unmapped"},
                "Where the address lies, whatever the pointer was derived from.")
        .possible = [](const Assumption& given) {
        return given.ordinary ? Possible::oneOf({"global", "stack", "heap", "mram"}) : Possible{};
    };
    access.add("owner", &engine::AccessEvent::owner, "The tasklet whose stack it touches, else -1.").possible =
        [](const Assumption&) { return Possible::between(engine::kNoTasklet, dpu::kMaxTasklets - 1); };
    unusual("outside", &engine::AccessEvent::outside,
            "Some byte is outside `object`, or outside the row or member that the source names.");
    unusual("mram_pointer", &engine::AccessEvent::mramPointer,
            "It goes to WRAM, at an address that was derived from one in MRAM.");
    access.add("value", &engine::AccessEvent::value,
               "What is loaded or stored; signed if its variable is. 0 for a DMA.");
    unusual("misaligned", &engine::AccessEvent::misaligned, "It is a load or store off its natural alignment.");
    unusual("foreign_stack", &engine::AccessEvent::foreignStack, "It touches the stack of another tasklet.");
    unusual("above_stack", &engine::AccessEvent::aboveStack, "`object` is on a stack, and the access passes its top.");
    unusual("below_stack", &engine::AccessEvent::belowStack, "`object` is on a stack, and the access passes its base.");
    unusual("within_rounding", &engine::AccessEvent::withinRounding,
            "It starts in `object` and passes its end by no more than rounding up to 8.");
    access.add("cause", &engine::AccessEvent::cause,
               "The same for all accesses to the objects that died at one place.");
    access.add("excess", &engine::AccessEvent::excess,
               "The bytes outside `object`; all, if there is none or it is dead.");
}

void addDmaFields(std::vector<Field>& table) {
    auto dma = fieldsOf<engine::DmaEvent>(table, "dma.", eventSet(engine::EventKind::Dma));
    dma.choice("direction", &engine::DmaEvent::write, {"read", "write"}, "`read` copies from MRAM to WRAM.");
    dma.add("wram", &engine::DmaEvent::askedWram, "The WRAM address, as the program asked.").possible = dmaAddress;
    dma.add("mram", &engine::DmaEvent::askedMram, "The offset in MRAM, as the program asked.").possible = dmaAddress;
    dma.add("size", &engine::DmaEvent::askedSize, "The length in bytes, as the program asked.").possible = dmaSize;
    dma.add("moved_wram", &engine::DmaEvent::movedWram, "The WRAM address that the hardware used.").possible =
        dmaAddress;
    dma.add("moved_mram", &engine::Event::address, "The offset in MRAM that the hardware used.").possible = dmaAddress;
    dma.add("moved_size", &engine::Event::size, "How many bytes the hardware moved.").possible = dmaSize;
    dma.add("implicit", &engine::DmaEvent::implicit, "The compiler or the runtime made it, and rounds on purpose.");
    dma.add("host_written", &engine::DmaEvent::hostWritten, "The MRAM side holds input from the host.");
    dma.add("outside", &engine::DmaEvent::outside, "The MRAM side leaves `object`.").possible = neverIfOrdinary;
    dma.add("unmapped", &engine::DmaEvent::unmapped, "The MRAM side leaves MRAM.").possible = neverIfOrdinary;
    dma.add(
        "misaligned_buffer",
        [](const engine::DmaEvent& event) {
            return PlaceRef{engine::kNoSite, event.misalignedBuffer};
        },
        "The declaration of the WRAM variable, if aligning it would align the DMA.");
    dma.add(
           "fragile", [](const engine::DmaEvent& event) { return event.fragileBuffer != nullptr; },
           "The WRAM variable starts at a multiple of 8 although nothing asks for that. Only its first DMA says so.")
        .possible = neverIfOrdinary;
    dma.add(
        "fragile_buffer",
        [](const engine::DmaEvent& event) {
            return PlaceRef{engine::kNoSite, event.fragileBuffer};
        },
        "The declaration of that variable.");
    dma.add(
        "fragile_name",
        [](const engine::DmaEvent& event) { return event.fragileBuffer ? event.fragileBuffer->name : ""; },
        "Its name.");
    dma.add("lost", &engine::DmaEvent::lost,
            "How many bytes a call of `mram_write_unaligned` has not written. Such an event stands for the whole call.")
        .possible = [](const Assumption& given) { return Possible::between(0, given.ordinary ? 0 : UINT32_MAX); };
    dma.add("wram_span", &engine::DmaEvent::wramSpan, "The WRAM bytes that were asked for or moved.");
    dma.add("mram_span", &engine::DmaEvent::mramSpan, "The MRAM bytes that were asked for or moved.");
    dma.add("excess", &engine::DmaEvent::excess, "The MRAM bytes outside `object`.");
}

void addTransferFields(std::vector<Field>& table) {
    auto transfer = fieldsOf<engine::TransferEvent>(table, "transfer.", eventSet(engine::EventKind::Transfer));
    transfer.choice("direction", &engine::TransferEvent::toDpu, {"from-dpu", "to-dpu"}, "Which way the host copies.");
    transfer.choice("space", &engine::Event::space, spaceNames(), "The DPU's memory that it copies to or from.");
    transfer.add("address", &engine::Event::address, "The first byte, as an offset in that memory.");
    transfer.add("size", &engine::Event::size, "How many bytes it copies.");
    transfer.add("undefined_bytes", &engine::TransferEvent::undefinedBytes,
                 "How many of the bytes fetched nobody wrote.");
    transfer.add("first_undefined", &engine::TransferEvent::firstUndefined, "The address of the first of those.");
    transfer.add("never_written", &engine::TransferEvent::neverWritten,
                 "Nobody wrote any of `object`; of the MRAM heap, the DPU wrote no MRAM at all.");
}

std::string localsInWords(const engine::StackEvent& event) {
    std::string words;
    for (const engine::Local* local : event.locals)
        words += base::concat(words.empty() ? "`" : ", `", local->name, "` in `", local->function, "` (", local->size,
                              " bytes)");
    return words;
}

void addOverlapFields(std::vector<Field>& table) {
    auto overlap = fieldsOf<engine::OverlapEvent>(table, "overlap.", eventSet(engine::EventKind::Overlap));
    overlap.add("to", &engine::Event::address, "The address of the destination.");
    overlap.add("from", &engine::OverlapEvent::source, "That of the source.");
    overlap.add("size", &engine::Event::size, "How many bytes are copied.");
    overlap.add("string", &engine::OverlapEvent::isString, "It copies a string.");
}

void addStackFields(std::vector<Field>& table) {
    auto stack = fieldsOf<engine::StackEvent>(table, "stack.", eventSet(engine::EventKind::Stack));
    stack.add("used", &engine::StackEvent::used, "How many bytes of the tasklet's stack are now in use.").possible =
        [](const Assumption& given) {
            return given.ordinary ? Possible::between(0, given.capacity.value_or(dpu::kWramBytes)) : Possible{};
        };
    stack.add("size", &engine::StackEvent::capacity, "How many bytes the stack has.").possible =
        [](const Assumption& given) {
            return given.capacity ? Possible::exactly(*given.capacity) : Possible::between(0, dpu::kWramBytes);
        };
    stack.add("frame", &engine::StackEvent::frame, "The size of the new frame.").possible = anyUnsigned;
    stack.add("locals", localsInWords,
              "If it passes the end: in words, the largest arrays and structures in its frames.");
    stack.add(
        "largest_local",
        [](const engine::StackEvent& event) {
            return PlaceRef{engine::kNoSite, event.locals.empty() ? nullptr : event.locals.front()};
        },
        "The declaration of the largest.");
    stack.add(
        "largest_size",
        [](const engine::StackEvent& event) { return event.locals.empty() ? 0 : event.locals.front()->size; },
        "Its size in bytes; 0 if there is none.");
    stack.add("excess", &engine::StackEvent::excess, "The bytes beyond either end of the stack.");
}

void addHeapFields(std::vector<Field>& table) {
    auto alloc = fieldsOf<engine::AllocEvent>(table, "alloc.", eventSet(engine::EventKind::Alloc));
    alloc.add("size", &engine::AllocEvent::asked, "How many bytes were asked for.");
    alloc.choice("allocator", &engine::AllocEvent::allocator, allocatorNames(), "The heap that was asked.");
    alloc.add("failed", &engine::AllocEvent::failed, "`mem_alloc` faulted, or another allocator returned null.");
    alloc.add("available", &engine::AllocEvent::available, "How many bytes `mem_alloc` had left before.");

    auto release = fieldsOf<engine::FreeEvent>(table, "free.", eventSet(engine::EventKind::Free));
    release.choice("allocator", &engine::FreeEvent::allocator, allocatorNames(), "The heap that is given the pointer.");
    release.choice("target", &engine::FreeEvent::target,
                   {"block", "null", "freed", "interior", "other-allocator", "not-heap"},
                   "What the pointer points at; `block` is the start of a live block of that heap.");
    release.add("address", &engine::Event::address, "The pointer.");

    auto leak = fieldsOf<engine::LeakEvent>(table, "leak.", eventSet(engine::EventKind::Leak));
    leak.add("indirect", &engine::LeakEvent::indirect, "Another lost block points to it.");
}

} // namespace

void addMemoryFields(std::vector<Field>& table) {
    addAccessFields(table);
    addDmaFields(table);
    addTransferFields(table);
    addOverlapFields(table);
    addStackFields(table);
    addHeapFields(table);
}

} // namespace dpucheck::rules
