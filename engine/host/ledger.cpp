#include "engine/host/ledger.h"

namespace dpucheck::engine {

template <typename Change>
void Ledger::update(const Span& span, bool makesPages, Change change) {
    for (std::int64_t at = span.begin & ~7LL, next = 0; at < span.end; at = next) {
        const std::int64_t group = at - at % kGroupBytes;
        next = std::min(roundedUpTo8(span.end), group + kGroupBytes);
        if (!makesPages && pages_.find(at / kPageBytes) == nullptr) {
            next = at - at % kPageBytes + kPageBytes;
            continue;
        }
        const std::uint64_t words = ~0ULL >> (64 - (next - at) / 8) << (at - group) / 8;
        change(pages_.edit(at / kPageBytes)[at % kPageBytes / kGroupBytes], words);
    }
}

void Ledger::enter(Copies& copies, Copy copy) {
    constexpr std::size_t kMostCopies = 4096;
    auto at = copies.lower_bound(copy.span.begin);
    if (at != copies.begin() && std::prev(at)->second.span.end >= copy.span.begin)
        --at;
    while (at != copies.end() && at->first <= copy.span.end) {
        Copy old = at->second;
        const bool joins = old.stack == copy.stack && old.launches == copy.launches;
        if (!joins && !old.span.overlaps(copy.span)) {
            ++at;
            continue;
        }
        at = copies.erase(at);
        if (joins) {
            copy.span = {Space::Mram, std::min(old.span.begin, copy.span.begin), std::max(old.span.end, copy.span.end)};
            continue;
        }
        old.isCut = true;
        for (const Span rest :
             {Span{Space::Mram, old.span.begin, copy.span.begin}, {Space::Mram, copy.span.end, old.span.end}})
            if (!rest.empty())
                copies.emplace(rest.begin, old).first->second.span = rest;
    }
    copies.emplace(copy.span.begin, std::move(copy));
    if (copies.size() > kMostCopies) { // Such a host has no layout that could be put in words.
        *this = {};
        isOverwhelmed_ = true;
    }
}

void Ledger::noteSent(const Copy& copy) {
    update(copy.span, false, [](Marks& marks, std::uint64_t words) {
        marks.read &= ~words;
        marks.written &= ~words;
    });
    enter(sent_, copy);
}

void Ledger::noteFetched(const Copy& copy) {
    update(copy.span, false, [](Marks& marks, std::uint64_t words) { marks.consumed |= words; });
    enter(fetched_, copy);
}

void Ledger::noteDma(const Span& span, bool writes) {
    update(span, true, [writes](Marks& marks, std::uint64_t words) {
        (writes ? marks.written : marks.read) |= words;
        marks.consumed = writes ? marks.consumed & ~words : marks.consumed | words;
    });
}

const Ledger::Copy* Ledger::copyAt(const Copies& copies, std::int64_t address) {
    const auto after = copies.upper_bound(address);
    return after != copies.begin() && address < std::prev(after)->second.span.end ? &std::prev(after)->second : nullptr;
}

Ledger::Marks Ledger::marksAt(std::int64_t address) const {
    const auto* page = pages_.find(address / kPageBytes);
    return page != nullptr ? (*page)[address % kPageBytes / kGroupBytes] : Marks();
}

std::int64_t Ledger::runEnd(std::int64_t from, std::int64_t limit, Test test) const {
    const bool goesUp = limit >= from;
    const bool passesBlank = test({}) != 0;
    for (std::int64_t at = from & ~7LL; goesUp ? at < limit : at > limit;) {
        const std::int64_t word = goesUp ? at : at - 8;
        if (passesBlank && pages_.find(word / kPageBytes) == nullptr) {
            at = word - word % kPageBytes + (goesUp ? kPageBytes : 0);
            continue;
        }
        const int place = static_cast<int>(word % kGroupBytes / 8), left = goesUp ? 64 - place : place + 1;
        const std::uint64_t passing = test(marksAt(word));
        const int count = goesUp ? std::countr_one(passing >> place) : std::countl_one(passing << (63 - place));
        at += goesUp ? 8 * count : -8 * count;
        if (count < left)
            return goesUp ? std::clamp(at, from, limit) : std::max(at, limit);
    }
    return limit;
}

} // namespace dpucheck::engine
