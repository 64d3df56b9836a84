// The compact forms of shadow state against plain arrays.

#include "engine/host/ledger.h"
#include "engine/memory/contents.h"
#include "engine/memory/mram.h"
#include "engine/ordering/last_reads.h"

#include <doctest/doctest.h>
#include <random>

namespace dpucheck::engine {

TEST_CASE("the runs of MRAM are the longest that a page has") {
    constexpr Address kBytes = 3 << 16, kPage = 4096;
    std::mt19937 random(1);
    Mram mram;
    std::vector<OriginId> plain(kBytes / 8);
    const auto agrees = [&](const Mram& shadow) {
        bool isSame = true;
        shadow.forEachRun(0, kBytes, [&](Address begin, Address end, const MramState& state) {
            isSame &= std::count(&plain[begin / 8], plain.data() + end / 8, state.origin) == (end - begin) / 8 &&
                      (end % kPage == 0 || plain[end / 8] != state.origin);
        });
        return isSame;
    };
    for (unsigned round = 0; round < 3000; ++round) {
        const Address begin = round % 100 == 0 ? 0 : random() % (kBytes / 8) / (round % 3 + 1) * 8;
        const Address end = std::min<Address>(kBytes, begin + 8 + random() % (round % 50 == 0 ? kBytes : 64) * 8);
        const OriginId origin = 1 + random() % (round % 2 == 0 ? 3 : 1000);
        const Mram before = round % 100 == 1 ? mram : Mram();
        mram.update(begin, end, [&](Address, Address, const MramState&) { return MramState{.origin = origin}; });
        if (round % 100 == 1)
            REQUIRE(agrees(before));
        std::fill(&plain[begin / 8], plain.data() + end / 8, origin);
        if (round % 10 == 0)
            REQUIRE(agrees(mram));
    }
}

TEST_CASE("the shadow of MRAM is small beside what is sent and streamed through") {
    Mram mram;
    mram.update(0, kMramBytes, [](Address, Address, const MramState&) { return MramState{.hostWritten = true}; });
    CHECK(mram.footprint() < 8192);
    constexpr Address kStreamed = 1 << 20, kBlock = 256;
    for (Address at = 0; at < kStreamed; at += kBlock)
        mram.update(at, at + kBlock, [&](Address, Address, const MramState&) {
            return MramState{.write = {static_cast<Epoch>(at / kBlock % 16 << 4), 1}};
        });
    CHECK(mram.footprint() < kStreamed / 20);
}

TEST_CASE("contents take only equal pages from others, and leave those as they are") {
    std::vector<std::byte> bytes(1 << 20, std::byte{1});
    Contents first(true), second(true);
    first.supply(8, bytes, nullptr);
    const Contents holder = first;
    bytes.at(20000) = std::byte{2};
    second.supply(8, bytes, &first);
    CHECK(second.footprint() < bytes.size());
    second.supply(40000, std::span(bytes).subspan(20000, 1), &first);
    for (const Address address : {20008, 40000}) {
        CHECK(first.at(address) == 1);
        CHECK(second.at(address) == 2);
    }
    CHECK(second.at(7) == 0);
    CHECK(second.at(500000) == 1);
}

TEST_CASE("a run of the ledger crosses untouched pages in both directions") {
    constexpr std::int64_t kWord = 40 << 20, kEnd = 60 << 20;
    Ledger ledger;
    ledger.noteDma({Space::Mram, kWord, kWord + 8}, true);
    CHECK(ledger.runEnd(24, kEnd, Ledger::isUntouched) == kWord);
    CHECK(ledger.runEnd(kEnd, 24, Ledger::isUntouched) == kWord + 8);
    CHECK(ledger.runEnd(24, 100000, Ledger::isUntouched) == 100000);
    CHECK(ledger.runEnd(100000, 24, Ledger::isUnwritten) == 24);
    CHECK(ledger.runEnd(24, kEnd, Ledger::isTouched) == 24);
}

TEST_CASE("each tasklet has its own last read of each word") {
    LastReads reads;
    CHECK_FALSE(reads.of(3).hasRoomFor(0));
    const auto forEachRead = [](const auto& visit) {
        for (const std::uint32_t word : {kWramWords - 1, 0U, 127U, 128U, 5000U})
            for (unsigned tasklet = kMaxTasklets; tasklet-- != 0;)
                visit(tasklet, word, Stamp{static_cast<Epoch>(tasklet + 1), word});
    };
    forEachRead([&](unsigned tasklet, std::uint32_t word, Stamp stamp) {
        CHECK(reads.at(tasklet, word) == Stamp());
        reads.makeRoom(tasklet, word, word + 1)[word] = stamp;
    });
    forEachRead([&](unsigned tasklet, std::uint32_t word, Stamp stamp) { CHECK(reads.at(tasklet, word) == stamp); });
}

} // namespace dpucheck::engine
