#include "rules/fields_builder.h"

namespace dpucheck {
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
    return given.ordinary ? Possible::between(8, kMaxDmaBytes, kDmaAlignmentBits) : Possible{};
}

bool isLoadOrStore(const Assumption& given) {
    return !given.dma.value_or(true);
}

void addAccessFields(std::vector<Field>& table) {
    auto access = fieldsOf<AccessEvent>(table, "access.", eventSet(EventKind::Access));
    const auto unusual = [&](std::string_view name, bool AccessEvent::*member, std::string_view doc) {
        access.add(name, member, doc).possible = neverIfOrdinary;
    };

    access.choice("kind", &AccessEvent::write, {"read", "write"}, "What it does to the bytes.")
        .possible = [](const Assumption& given) {
        return given.write ? Possible::oneOf({*given.write ? "write" : "read"}) : Possible::oneOf({"read", "write"});
    };
    access.choice("space", &Event::space, spaceNames(), "The memory that it touches.").possible =
        [](const Assumption& given) { return Possible::oneOf(isLoadOrStore(given) ? Names{"wram"} : spaceNames()); };
    access.add("address", &Event::address, "Its first byte, as an offset in that memory.").possible =
        [](const Assumption& given) {
            if (!given.ordinary)
                return anyUnsigned(given);
            return Possible::between(0, (isLoadOrStore(given) ? kWramBytes : kMramBytes) - 1);
        };
    access.add("size", &Event::size, "How many bytes it touches.").possible = [](const Assumption& given) {
        if (given.size)
            return Possible::exactly(*given.size);
        return Possible::between(1, isLoadOrStore(given) ? sizeof(std::uint64_t) : kMaxDmaBytes);
    };
    access.add("dma", &AccessEvent::dma, "It is one side of a DMA.").possible = [](const Assumption& given) {
        return Possible::condition(given.dma.value_or(true), !given.dma.value_or(false));
    };
    access
        .choice("region", &AccessEvent::region, {"global", "stack", "heap", "mram", "null", "unallocated", "unmapped"},
                "Where the address lies, whatever the pointer was derived from.")
        .possible = [](const Assumption& given) {
        return given.ordinary ? Possible::oneOf({"global", "stack", "heap", "mram"}) : Possible{};
    };
    access.add("owner", &AccessEvent::owner, "The tasklet whose stack it touches, else -1.").possible =
        [](const Assumption&) { return Possible::between(kNoTasklet, kMaxTasklets - 1); };
    unusual("outside", &AccessEvent::outside, "Some byte is outside `object`.");
    unusual("misaligned", &AccessEvent::misaligned, "It is a load or store off its natural alignment.");
    unusual("foreign_stack", &AccessEvent::foreignStack, "It touches the stack of another tasklet.");
    unusual("above_stack", &AccessEvent::aboveStack, "`object` is on a stack, and the access passes its top.");
    unusual("below_stack", &AccessEvent::belowStack, "`object` is on a stack, and the access passes its base.");
    unusual("within_rounding", &AccessEvent::withinRounding,
            "It starts in `object` and passes its end by no more than rounding up to 8.");
    access.add("cause", &AccessEvent::cause, "The same for all accesses to the objects that died at one place.");
    access.add("excess", &AccessEvent::excess, "The bytes outside `object`; all, if there is none or it is dead.");
}

void addDmaFields(std::vector<Field>& table) {
    auto dma = fieldsOf<DmaEvent>(table, "dma.", eventSet(EventKind::Dma));
    dma.choice("direction", &DmaEvent::write, {"read", "write"}, "`read` copies from MRAM to WRAM.");
    dma.add("wram", &DmaEvent::askedWram, "The WRAM address, as the program asked.").possible = dmaAddress;
    dma.add("mram", &DmaEvent::askedMram, "The offset in MRAM, as the program asked.").possible = dmaAddress;
    dma.add("size", &DmaEvent::askedSize, "The length in bytes, as the program asked.").possible = dmaSize;
    dma.add("moved_wram", &DmaEvent::movedWram, "The WRAM address that the hardware used.").possible = dmaAddress;
    dma.add("moved_mram", &Event::address, "The offset in MRAM that the hardware used.").possible = dmaAddress;
    dma.add("moved_size", &Event::size, "How many bytes the hardware moved.").possible = dmaSize;
    dma.add("implicit", &DmaEvent::implicit, "The compiler or the runtime made it, and rounds on purpose.");
    dma.add("host_written", &DmaEvent::hostWritten, "The MRAM side holds input from the host.");
    dma.add("outside", &DmaEvent::outside, "The MRAM side leaves `object`.").possible = neverIfOrdinary;
    dma.add("unmapped", &DmaEvent::unmapped, "The MRAM side leaves MRAM.").possible = neverIfOrdinary;
    dma.add(
        "misaligned_buffer",
        [](const DmaEvent& event) {
            return PlaceRef{kNoSite, event.misalignedBuffer};
        },
        "The declaration of the WRAM variable, if aligning it would align the DMA.");
    dma.add("wram_span", &DmaEvent::wramSpan, "The WRAM bytes that were asked for or moved.");
    dma.add("mram_span", &DmaEvent::mramSpan, "The MRAM bytes that were asked for or moved.");
    dma.add("excess", &DmaEvent::excess, "The MRAM bytes outside `object`.");
}

void addTransferFields(std::vector<Field>& table) {
    auto transfer = fieldsOf<TransferEvent>(table, "transfer.", eventSet(EventKind::Transfer));
    transfer.choice("direction", &TransferEvent::toDpu, {"from-dpu", "to-dpu"}, "Which way the host copies.");
    transfer.choice("space", &Event::space, spaceNames(), "The DPU's memory that it copies to or from.");
    transfer.add("address", &Event::address, "The first byte, as an offset in that memory.");
    transfer.add("size", &Event::size, "How many bytes it copies.");
    transfer.add("undefined_bytes", &TransferEvent::undefinedBytes, "How many of the bytes fetched nobody wrote.");
    transfer.add("first_undefined", &TransferEvent::firstUndefined, "The address of the first of those.");
}

void addStackFields(std::vector<Field>& table) {
    auto stack = fieldsOf<StackEvent>(table, "stack.", eventSet(EventKind::Stack));
    stack.add("used", &StackEvent::used, "How many bytes of the tasklet's stack are now in use.").possible =
        [](const Assumption& given) {
            return given.ordinary ? Possible::between(0, given.capacity.value_or(kWramBytes)) : Possible{};
        };
    stack.add("size", &StackEvent::capacity, "How many bytes the stack has.").possible = [](const Assumption& given) {
        return given.capacity ? Possible::exactly(*given.capacity) : Possible::between(0, kWramBytes);
    };
    stack.add("frame", &StackEvent::frame, "The size of the new frame.").possible = anyUnsigned;
    stack.add("excess", &StackEvent::excess, "The bytes beyond either end of the stack.");
}

void addHeapFields(std::vector<Field>& table) {
    auto alloc = fieldsOf<AllocEvent>(table, "alloc.", eventSet(EventKind::Alloc));
    alloc.add("size", &AllocEvent::asked, "How many bytes were asked for.");
    alloc.choice("allocator", &AllocEvent::allocator, allocatorNames(), "The heap that was asked.");
    alloc.add("failed", &AllocEvent::failed, "`mem_alloc` faulted, or another allocator returned null.");
    alloc.add("available", &AllocEvent::available, "How many bytes `mem_alloc` had left before.");

    auto release = fieldsOf<FreeEvent>(table, "free.", eventSet(EventKind::Free));
    release.choice("allocator", &FreeEvent::allocator, allocatorNames(), "The heap that is given the pointer.");
    release.choice("target", &FreeEvent::target, {"block", "null", "freed", "interior", "other-allocator", "not-heap"},
                   "What the pointer points at; `block` is the start of a live block of that heap.");
    release.add("address", &Event::address, "The pointer.");

    auto leak = fieldsOf<LeakEvent>(table, "leak.", eventSet(EventKind::Leak));
    leak.add("indirect", &LeakEvent::indirect, "Another lost block points to it.");
}

} // namespace

void addMemoryFields(std::vector<Field>& table) {
    addAccessFields(table);
    addDmaFields(table);
    addTransferFields(table);
    addStackFields(table);
    addHeapFields(table);
}

} // namespace dpucheck
