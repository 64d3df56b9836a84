#include "engine/host/ranges.h"

#include <set>

namespace dpucheck::engine {
namespace {

using Copy = Ledger::Copy;
using Fate = RangeEvent::Fate;
using Miss = RangeEvent::Miss;

std::int64_t lengthOf(const Span& span) {
    return span.end - span.begin;
}

Span inMram(std::int64_t one, std::int64_t other) {
    return {Space::Mram, std::min(one, other), std::max(one, other)};
}

/// The variable at the address, or else the MRAM heap.
Span roomAt(const MachineState& state, std::int64_t address) {
    const Global* global = state.program().globalAt(Space::Mram, address);
    return global != nullptr
               ? spanOf(Space::Mram, global->address, global->size)
               : inMram(std::min<std::int64_t>(state.program().mramHeapStart, address), state.chip.mramBytes);
}

Site writerAt(const MachineState& state, std::int64_t address) {
    Site site = kNoSite;
    state.mram.forEachRun(address & ~7U, (address & ~7U) + 8, [&](Address, Address, const MramState& word) {
        site = word.write.epoch != 0 ? word.write.site : kNoSite;
    });
    return site;
}

RangeEvent eventAbout(const MachineState& state, Fate fate, Miss miss, const Span& bytes, const Copy& copy) {
    RangeEvent event;
    event.site = state.code->runtime().mainEntry();
    event.fate = fate;
    event.miss = miss;
    event.space = Space::Mram;
    event.object = objectAt(state, Space::Mram, bytes.begin);
    event.address = bytes.begin;
    event.size = lengthOf(bytes);
    event.touched = {bytes, copy.span};
    event.copy = copy.span;
    event.copyStack = copy.stack;
    return event;
}

void setInstead(const MachineState& state, RangeEvent& event, const Span& taken) {
    using enum RangeEvent::Writer;
    const Copy* sender = Ledger::copyAt(state.ledger.sent(), taken.begin);
    const bool isDpus = state.ledger.runEnd(taken.begin, taken.begin + 8, Ledger::isUnwritten) == taken.begin;
    event.instead = taken;
    event.insteadWriter = isDpus ? Dpu : sender != nullptr ? Host : Nobody;
    event.insteadStack = event.insteadWriter == Host ? sender->stack : nullptr;
}

/// Input of which the DPU has read the one end throughout, and has left the other.
std::optional<RangeEvent> unreadEdgeOf(const MachineState& state, const Copy& copy) {
    const Ledger& ledger = state.ledger;
    const Span own = copy.span, room = roomAt(state, own.begin);
    const Span used{Space::Mram, ledger.runEnd(own.begin, own.end, Ledger::isUntouched),
                    ledger.runEnd(own.end, own.begin, Ledger::isUntouched)};
    const bool leavesStart = used.begin != own.begin;
    if (copy.launches == state.scheduler.launch() || copy.isCut || leavesStart == (used.end != own.end) ||
        ledger.runEnd(used.begin, used.end, Ledger::isTouched) != used.end)
        return std::nullopt;
    const Span left = leavesStart ? inMram(own.begin, used.begin) : inMram(used.end, own.end);
    if (Ledger::copyAt(ledger.fetched(), left.begin) != nullptr)
        return std::nullopt;
    const std::int64_t edge = leavesStart ? own.end : own.begin;
    const std::int64_t limit = std::clamp(edge + (leavesStart ? 1 : -1) * lengthOf(left), room.begin, room.end);
    const Span taken = inMram(edge, ledger.runEnd(edge, limit, Ledger::isRead));
    RangeEvent event = eventAbout(state, Fate::Unread, Miss::Short, left, copy);
    if (lengthOf(taken) == lengthOf(left)) {
        event.miss = Miss::Shifted;
        setInstead(state, event, taken);
    }
    // The array beside it is read for its own sake, and a last block is read whole.
    event.isCommon = event.miss == Miss::Short || event.insteadWriter != RangeEvent::Writer::Nobody;
    const Walks::Walk* reader = nullptr;
    for (const Walks::Walk& walk : state.fetches.walks().all())
        if (!walk.writes && walk.hull.overlaps(used) && (reader == nullptr || walk.bytes > reader->bytes))
            reader = &walk;
    event.site = reader != nullptr ? reader->site : event.site;
    event.hasSite = reader != nullptr;
    return event;
}

/// The longest stretch of the DPU's output in `room` that nobody has read.
Span longestLeftIn(const Ledger& ledger, const Span& room) {
    Span longest{Space::Mram};
    const std::int64_t end = std::min(room.end, ledger.reach());
    for (std::int64_t at = room.begin & ~7LL; at < end;) {
        const std::int64_t begin = ledger.runEnd(at, end, Ledger::isNotLeft);
        at = ledger.runEnd(begin, end, Ledger::isLeft);
        if (at - begin > lengthOf(longest))
            longest = inMram(begin, at);
    }
    return longest;
}

std::int64_t longestDmaAt(const MachineState& state, Site site) {
    const auto walk = std::ranges::find(state.fetches.walks().all(), site, &Walks::Walk::site);
    return walk != state.fetches.walks().all().end() ? walk->longest : kMaxDmaBytes;
}

/// Output that lies beside a fetch, or that a fetch of none of the DPU's bytes may have been meant for.
std::optional<RangeEvent> outputMissedBy(const MachineState& state, const Copy& fetch) {
    const Ledger& ledger = state.ledger;
    const Span own = fetch.span, room = roomAt(state, own.begin);
    const Span foreignStart = inMram(own.begin, ledger.runEnd(own.begin, own.end, Ledger::isUnwritten));
    const Span foreignEnd = inMram(own.end, ledger.runEnd(own.end, own.begin, Ledger::isUnwritten));
    const Span after = inMram(own.end, ledger.runEnd(own.end, std::max(room.end, own.end), Ledger::isLeft));
    const Span before = inMram(own.begin, ledger.runEnd(own.begin, room.begin, Ledger::isLeft));
    const bool isAllForeign = foreignStart.end == own.end;
    const bool isEarly = !after.empty() && (before.empty() || !foreignStart.empty());
    const Span left = isAllForeign ? longestLeftIn(ledger, room) : isEarly ? after : before;
    const Span taken = isEarly || isAllForeign ? foreignStart : foreignEnd;
    const Site site = left.empty() ? kNoSite : writerAt(state, isEarly ? left.begin : left.end - 8);
    if (site == kNoSite || (isAllForeign && 2 * lengthOf(left) < lengthOf(own)))
        return std::nullopt;
    const Miss miss = isAllForeign ? Miss::Elsewhere : taken.empty() ? Miss::Short : Miss::Shifted;
    RangeEvent event = eventAbout(state, Fate::Unfetched, miss, left, fetch);
    event.site = site;
    if (!taken.empty())
        setInstead(state, event, taken);
    const Site neighbour = writerAt(state, isEarly ? own.end - 8 : own.begin);
    const bool isSameOutput = neighbour != kNoSite && state.contexts.userPc(neighbour) == state.contexts.userPc(site);
    event.isCommon = miss == Miss::Short ? !isSameOutput || (isEarly && lengthOf(left) < longestDmaAt(state, site))
                                         : miss == Miss::Shifted && !isSameOutput;
    return event;
}

bool isReadFromItsStart(const MachineState& state, const Copy& array, const Walks::Walk& except) {
    return std::ranges::any_of(state.fetches.walks().all(), [&](const Walks::Walk& walk) {
        return &walk != &except && !walk.writes && walk.hull.begin == array.span.begin;
    });
}

/// A walk that ends a little way into an array that the host has sent, having come from before it.
std::optional<RangeEvent> overrunBy(const MachineState& state, const Walks::Walk& walk) {
    const Ledger::Copies& sent = state.ledger.sent();
    const Copy *first = Ledger::copyAt(sent, walk.hull.begin), *next = Ledger::copyAt(sent, walk.hull.end - 1);
    if (next == nullptr || next == first || (first == nullptr && !walk.writes) ||
        (first != nullptr && (first->span.end != next->span.begin || first->stack == next->stack)))
        return std::nullopt;
    const Span excess = inMram(next->span.begin, walk.hull.end);
    if (2 * lengthOf(excess) > std::min(lengthOf(next->span), next->span.begin - walk.hull.begin) ||
        2 * walk.bytes < lengthOf(walk.hull))
        return std::nullopt;
    RangeEvent event = eventAbout(state, Fate::Overrun, Miss::Shifted, excess, first != nullptr ? *first : *next);
    event.insteadWriter = RangeEvent::Writer::Host;
    event.insteadStack = next->stack;
    event.isCommon = !isReadFromItsStart(state, *next, walk);
    return event;
}

/// A read through all of this launch's input that also relies on a little of what was there before.
std::optional<RangeEvent> staleReadBy(const MachineState& state, const Walks::Walk& walk) {
    const Copy* fresh = Ledger::copyAt(state.ledger.sent(), (walk.hull.begin + walk.hull.end) / 2);
    if (walk.writes || fresh == nullptr || fresh->launches + 1 != state.scheduler.launch())
        return std::nullopt;
    const Span excess = walk.hull.end > fresh->span.end
                            ? inMram(fresh->span.end, walk.hull.end)
                            : inMram(std::min(walk.hull.begin, fresh->span.begin), fresh->span.begin);
    const Copy* other = Ledger::copyAt(state.ledger.sent(), excess.begin);
    if (excess.empty() || lengthOf(excess) > lengthOf(fresh->span) ||
        (other != nullptr && other->launches == fresh->launches))
        return std::nullopt;
    RangeEvent event = eventAbout(state, Fate::Overrun, Miss::Stale, excess, *fresh);
    setInstead(state, event, excess);
    event.isCommon = true;
    return event;
}

} // namespace

void noteCopyOfMram(Replay& replay, const Span& span, bool toDpu) {
    Ledger& ledger = replay.ledger;
    const Copy copy{span, replay.hostCall, replay.scheduler.launch()};
    if (!toDpu) {
        ledger.noteFetched(copy);
        replay.host.noteFetch();
        return;
    }
    weighFetches(replay);
    if (const Copy* old = Ledger::copyAt(ledger.sent(), span.begin))
        if (const std::optional<RangeEvent> event = unreadEdgeOf(replay, *old))
            replay.emit(*event);
    ledger.noteSent(copy);
}

void weighFetches(Replay& replay) {
    if (!replay.host.takeFetch())
        return;
    for (const auto& [begin, fetch] : replay.ledger.fetched())
        if (fetch.launches == replay.scheduler.launch())
            if (const std::optional<RangeEvent> event = outputMissedBy(replay, fetch))
                replay.host.holdBack(*event, replay.moment());
}

void reportOverruns(Replay& replay) {
    if (!replay.ledger.isKept())
        return;
    for (const Walks::Walk& walk : replay.fetches.walks().all()) {
        std::optional<RangeEvent> event =
            walk.hull.begin >= replay.program().mramHeapStart ? overrunBy(replay, walk) : std::nullopt;
        event = event || walk.hull.begin < replay.program().mramHeapStart ? event : staleReadBy(replay, walk);
        if (!event)
            continue;
        event->site = walk.site;
        event->writes = walk.writes;
        replay.emit(*event);
    }
}

void reportLeftBytes(Replay& replay) {
    if (!replay.code || replay.scheduler.state() != LaunchState::Idle || !replay.host.takeUnjudgedLaunch())
        return;
    weighFetches(replay);
    for (const auto& [key, held] : replay.host.takeHeldBack()) {
        const auto& [event, moment] = held;
        if (replay.ledger.runEnd(event.address, event.address + 8, Ledger::isLeft) != event.address)
            replay.emitAsOf(event, moment);
    }
    for (const auto& [begin, copy] : replay.ledger.sent())
        if (const std::optional<RangeEvent> event = unreadEdgeOf(replay, copy))
            replay.emit(*event);
}

std::vector<Usage::OfMram> mapOfMram(const MachineState& state) {
    constexpr std::size_t kMostRows = 64;
    const Ledger& ledger = state.ledger;
    std::set<std::int64_t> edges{state.program().mramHeapStart, std::max<std::int64_t>(ledger.reach(), 8)};
    for (const Global& global : state.program().globals)
        if (global.space == Space::Mram)
            edges.insert({global.address & ~7U, roundedUpTo8(global.address + global.size)});
    for (const Ledger::Copies* copies : {&ledger.sent(), &ledger.fetched()})
        for (const auto& [begin, copy] : *copies)
            edges.insert({begin, copy.span.end});
    std::vector<Usage::OfMram> rows;
    for (auto edge = edges.begin(); std::next(edge) != edges.end() && rows.size() < kMostRows; ++edge) {
        const Span part = inMram(*edge, *std::next(edge));
        const Copy *sent = Ledger::copyAt(ledger.sent(), part.begin),
                   *fetched = Ledger::copyAt(ledger.fetched(), part.begin);
        Usage::OfMram row{part, state.program().globalAt(Space::Mram, part.begin), sent ? sent->stack : nullptr,
                          fetched ? fetched->stack : nullptr};
        std::int64_t lowest = part.end, highest = part.begin;
        for (std::int64_t word = ledger.runEnd(part.begin, part.end, Ledger::isUntouched); word < part.end;
             word = ledger.runEnd(highest, part.end, Ledger::isUntouched)) {
            const Ledger::Marks marks = ledger.marksAt(word);
            const std::int64_t place = word / 8 % 64, count = std::min(64 - place, (part.end - word + 7) / 8);
            const auto inPart = [&](std::uint64_t bits) { return bits >> place & ~0ULL >> (64 - count); };
            row.readBytes += 8 * std::popcount(inPart(marks.read));
            row.writtenBytes += 8 * std::popcount(inPart(marks.written));
            lowest = std::min(lowest, word);
            highest = word + 8 * std::max<std::int64_t>(std::bit_width(inPart(Ledger::isTouched(marks))), 1);
        }
        if (sent == nullptr && fetched == nullptr)
            row.span = {Space::Mram, lowest, highest};
        if (const std::int64_t written = ledger.runEnd(part.begin, part.end, Ledger::isUnwritten); written < part.end)
            if (const Site site = writerAt(state, written); site != kNoSite)
                row.writer = state.contexts.userPc(site);
        if (!row.span.empty() && (row.variable == nullptr || !row.variable->runtime))
            rows.push_back(std::move(row));
    }
    return rows;
}

} // namespace dpucheck::engine
