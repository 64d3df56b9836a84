#include "engine/host/copies.h"
#include "engine/execute/uses.h"
#include "engine/host/ranges.h"
#include <set>

namespace dpucheck::engine {
namespace {

/// The bits of the 8-byte word at `word` that lie in `span`.
std::uint64_t maskIn(const Span& span, std::int64_t word) {
    const std::uint64_t from = word < span.begin ? ~0ULL << 8 * (span.begin - word) : ~0ULL;
    return span.end - word < 8 ? from & ~(~0ULL << 8 * (span.end - word)) : from;
}

/// Calls `visit(begin, end, mask)` for the partial word at each end of the span, and for the words between.
template <typename Visit>
void forEachMramPart(const Span& span, Visit visit) {
    for (std::int64_t word = span.begin & ~7LL, next = 0; word < span.end; word = next) {
        const std::uint64_t mask = maskIn(span, word);
        next = mask == ~0ULL ? span.end & ~7LL : word + 8;
        visit(word, next, mask);
    }
}

void countUndefined(const MachineState& state, const Span& span, TransferEvent& event) {
    // A byte counts if none of its bits is defined, so that bit-fields do not. Nor does a computed value, which
    // was written and has been reported for what it is.
    const auto count = [&](Address address, std::uint64_t undefined, std::uint32_t words) {
        for (unsigned byte = 0; byte < 8; ++byte) {
            if ((undefined >> 8 * byte & 0xff) != 0xff)
                continue;
            if (event.undefinedBytes == 0)
                event.firstUndefined = address + byte;
            event.undefinedBytes += words;
        }
    };
    const auto isNobodys = [&](OriginId id) {
        return (id & kOriginComputed) == 0 && state.origins[id].source < UseEvent::Source::Unsent;
    };
    if (span.space == Space::Wram) {
        state.wram.forEachWord(span.begin, span.end, [&](const Cell& cell, std::uint32_t mask) {
            if (isNobodys(cell.value.origin))
                count(4 * (&cell - state.wram.cells()), cell.value.undefined & mask, 1);
        });
        return;
    }
    forEachMramPart(span, [&](Address begin, Address end, std::uint64_t mask) {
        state.mram.forEachRun(begin, end, [&](Address first, Address last, const MramState& word) {
            if (isNobodys(word.origin))
                count(first, word.undefined & mask, (last - first) / 8);
        });
    });
}

/// Emits the values among those fetched that were computed from undefined bytes, the first of each store or DMA.
void reportComputed(Replay& replay, const Span& span) {
    std::set<Site> sites;
    const auto report = [&](Stamp write, OriginId origin, bool isTail) {
        if ((origin & kOriginComputed) == 0 || write.epoch == 0 || !sites.insert(write.site).second)
            return;
        const HostExchange::Output* first = replay.host.outputAt(write.site);
        const int tasklet = static_cast<int>(taskletOf(write.epoch));
        reportOutput(replay, write.site,
                     {tasklet, origin, span.space, first != nullptr ? first->moment : replay.moment(), isTail});
    };
    // A host must fetch whole words, so the end of the last one may be padding.
    const auto isPadding = [&](std::int64_t end, std::uint64_t undefined) {
        return end >= span.end && (undefined & 0xff) == 0;
    };
    if (span.space == Space::Wram) {
        replay.wram.forEachWord(span.begin, span.end, [&](const Cell& cell, std::uint32_t mask) {
            if ((cell.value.undefined & mask) != 0 &&
                !isPadding(4 * (&cell - replay.wram.cells() + 1), cell.value.undefined))
                report(cell.write, cell.value.origin, false);
        });
        return;
    }
    std::int64_t definedEnd = -1;
    const auto isUndefinedFrom = [&](Address address) {
        if (definedEnd < 0)
            replay.mram.forEachRun(span.begin & ~7LL, roundedUpTo8(span.end),
                                   [&](Address, Address last, const MramState& state) {
                                       definedEnd = state.undefined == 0 ? last : std::max<std::int64_t>(definedEnd, 0);
                                   });
        return address >= definedEnd;
    };
    forEachMramPart(span, [&](Address begin, Address end, std::uint64_t mask) {
        replay.mram.forEachRun(begin, end, [&](Address first, Address, const MramState& state) {
            if ((state.undefined & mask) != 0 && !isPadding(first + 8, state.undefined))
                report(state.write, state.origin, first > span.begin && isUndefinedFrom(first));
        });
    });
}

bool isNeverWritten(const MachineState& state, const TransferEvent& event) {
    if (event.undefinedBytes != event.size || event.space != Space::Mram || state.scheduler.launch() == 0)
        return false;
    if (event.object.kind == Object::Kind::None)
        return !state.host.hasWrittenMram();
    bool isUntouched = true;
    state.mram.forEachRun(event.object.address & ~7U, roundedUpTo8(event.object.span().end),
                          [&](Address, Address, const MramState& word) {
                              isUntouched &= word.undefined == ~0ULL && word.write.epoch == 0;
                          });
    return isUntouched;
}

/// Where the variable at `address` ends, or the next one begins.
std::int64_t nextBoundary(const Program& program, Space space, Address address) {
    if (const Global* global = program.globalAt(space, address))
        return std::int64_t{global->address} + global->size;
    for (const Global& global : program.globals)
        if (global.space == space && global.address > address)
            return global.address;
    return kMramBytes;
}

} // namespace

void writeFromHost(Replay& replay, const Span& span, bool isInput) {
    if (replay.verifier)
        replay.verifier->forget(span);
    replay.loops.giveUp();
    if (Watcher* watcher = replay.watcher())
        watcher->beforeHostWrite(span, isInput);
    if (span.space == Space::Wram && !isInput)
        return; // The load that this is part of ends by setting up all of WRAM.
    if (span.space == Space::Wram) {
        replay.wram.forEachWord(span.begin, span.end, [&](Cell& cell, std::uint32_t mask) {
            cell.value.undefined &= ~mask;
            cell.value.tag = 0;
            cell.markSentByHost();
        });
        return;
    }
    replay.storedPointers.forget(span);
    if (replay.contents)
        replay.contents->forget(span);
    forEachMramPart(span, [&](Address begin, Address end, std::uint64_t mask) {
        replay.mram.update(begin, end, [&](Address, Address, const MramState& state) {
            const std::uint64_t undefined = state.undefined & ~mask;
            return MramState{undefined, undefined != 0 ? state.origin : 0, isInput, {}, {}};
        });
    });
}

void markStrays(Replay& replay, const Span& copy) {
    for (const StrayBytes& bytes : replay.host.takeStrays()) {
        if (bytes.span.space != copy.space || !contains(copy, bytes.span))
            continue;
        const OriginId origin = replay.origins.ofStray(replay.host.keep(bytes));
        if (copy.space == Space::Wram) {
            replay.wram.forEachWord(bytes.span.begin, bytes.span.end, [&](Cell& cell, std::uint32_t mask) {
                cell.value.undefined |= mask;
                cell.value.origin = origin;
            });
            continue;
        }
        forEachMramPart(bytes.span, [&](Address begin, Address end, std::uint64_t mask) {
            replay.mram.update(begin, end, [&](Address, Address, MramState state) {
                state.undefined |= mask;
                state.origin = origin;
                return state;
            });
        });
    }
}

void reportTransfer(Replay& replay, const Span& span, bool toDpu) {
    for (Span part{span.space, span.begin, 0}; part.begin < span.end; part.begin = part.end) {
        part.end = std::min(span.end, nextBoundary(replay.program(), span.space, part.begin));
        const Global* global = replay.program().globalAt(span.space, part.begin);
        // Hosts round up to whole words, and the host library reads the runtime's log by itself.
        const bool isPadding = global == nullptr && part.begin != span.begin && part.end - part.begin < 8;
        if (isPadding || (global != nullptr && global->runtime))
            continue;
        TransferEvent event;
        event.site = replay.code->runtime().mainEntry();
        event.toDpu = toDpu;
        event.object = objectAt(replay, span.space, part.begin);
        event.space = span.space;
        event.address = part.begin;
        event.size = part.end - part.begin;
        event.touched[0] = part;
        replay.host.noteCopy();
        if (span.space == Space::Mram && replay.ledger.isKept())
            noteCopyOfMram(replay, part, toDpu);
        if (!toDpu) {
            reportComputed(replay, part);
            countUndefined(replay, part, event);
            event.neverWritten = isNeverWritten(replay, event);
        } else if (global != nullptr && replay.program().hostVariables.overlaps(part)) {
            replay.host.noteSent(*global, part);
        }
        replay.emit(event);
    }
}

void markUnsent(Replay& replay) {
    for (const auto& [global, sent] : replay.host.takeShortCopies()) {
        const Address end = global->address + global->size;
        bool isBlank = true; // Otherwise the rest has defaults, or was written by an earlier launch.
        replay.wram.forEachWord(sent, end, [&](const Cell& cell, std::uint32_t mask) {
            isBlank &= (cell.value.bits & mask) == 0 && cell.write.epoch == 0;
        });
        if (!isBlank)
            continue;
        const OriginId origin = replay.origins.ofFetch(UseEvent::Source::Unsent, kNoSite, objectOf(*global), 0, 0);
        replay.wram.forEachWord(sent, end, [&](Cell& cell, std::uint32_t mask) {
            cell.value.undefined |= mask;
            cell.value.origin = origin;
        });
    }
}

} // namespace dpucheck::engine
