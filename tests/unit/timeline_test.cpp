// Seeking to any record, in any order, gives the state of a straight replay.

#include "debug/time/timeline.h"
#include "debug/values/datum.h"
#include "judge_fixture.h"

#include <random>

namespace dpucheck::test {
namespace {

/// Stands for all that the debugger can show at the timeline's position.
std::uint64_t digestOf(debug::Timeline& timeline) {
    std::uint64_t digest = timeline.position();
    const auto mix = [&](auto... numbers) {
        ((digest = (digest ^ static_cast<std::uint64_t>(numbers)) * 0x100000001b3), ...);
    };
    const std::optional<engine::StateView> state = timeline.state();
    if (!state)
        return digest;
    for (const engine::Tasklet& tasklet : state->tasklets()) {
        mix(tasklet.nextPc(), tasklet.instructions, tasklet.epoch, state->isAlive(tasklet),
            state->sleepsAt(tasklet).value_or(0));
        for (unsigned number = 0; number < dpu::kZeroRegister; ++number)
            mix(tasklet.registers[number].bits, tasklet.registers[number].undefined, tasklet.registers[number].tag);
        for (const engine::CallFrame& call : state->callsOf(tasklet))
            mix(call.call, call.entry, call.base);
    }
    for (dpu::Address address = 0; address < state->chip().wramBytes; address += 4)
        mix(state->wordAt(address).bits, state->wordAt(address).undefined, state->isKnownAt(address));
    debug::TypeShelf types;
    for (dpu::Address address = 0; address < 2048; ++address) {
        const debug::Byte byte =
            debug::byteAt({*state, *timeline.executable(), types}, {debug::Home::Kind::Mram, address});
        mix(byte.state, byte.bits, byte.undefined);
    }
    return digest;
}

void checkSeeks(const std::string& project, const std::string& name, debug::CheckpointLimits limits,
                std::mt19937_64& random) {
    const std::filesystem::path folder = TEST_DATA "/" + project;
    const auto config = std::make_shared<rules::Config>(Trial::configOf("", Trial::Rules::BuiltInToo));
    const check::CheckOptions options{.project = std::make_shared<adapters::ProjectFiles>(folder)};
    debug::Timeline straight(config, options, folder / name, {}, {.interval = std::uint64_t{1} << 40});
    REQUIRE(straight.checkpoints() == 1);
    REQUIRE(straight.report().instructions != 0);

    std::set<std::uint64_t> records{0, straight.end()};
    while (records.size() < 40)
        records.insert(random() % straight.end());
    std::vector<std::pair<std::uint64_t, std::uint64_t>> expected;
    for (const std::uint64_t record : records) {
        straight.seek(record);
        expected.emplace_back(record, digestOf(straight));
    }

    debug::Timeline timeline(config, options, folder / name, {}, limits);
    REQUIRE(timeline.checkpoints() > 1);
    CHECK(timeline.report().findings.size() == straight.report().findings.size());
    for (int round = 0; round < 2; ++round) {
        std::ranges::shuffle(expected, random);
        for (const auto& [record, digest] : expected) {
            timeline.seek(record);
            INFO(project, " at record ", timeline.position());
            REQUIRE(digestOf(timeline) == digest);
        }
    }
}

} // namespace

TEST_CASE("seeking to any record, in any order, gives the state of a straight replay") {
    std::mt19937_64 random(7);
    for (const char* project : {"ring", "gating/histogram", "gating/pool", "gating/heap-dma", "gating/overflow"})
        checkSeeks(project, "trace-0000-00.xz", {.interval = 64, .budget = 16 << 20}, random);
    for (const char* project : {"formats/run-1", "formats/run-2", "formats/run-2-locks"})
        checkSeeks(project, "trace-0000-00.zst", {.interval = 8, .budget = 16 << 20}, random);
}

TEST_CASE("checkpoints are thinned out to stay within their budget") {
    const std::filesystem::path folder = TEST_DATA "/gating/histogram";
    const auto config = std::make_shared<rules::Config>(Trial::configOf("", Trial::Rules::BuiltInToo));
    const check::CheckOptions options{.project = std::make_shared<adapters::ProjectFiles>(folder)};
    const auto countWithin = [&](std::size_t budget) {
        return debug::Timeline(config, options, folder / "trace-0000-00.xz", {}, {.interval = 256, .budget = budget})
            .checkpoints();
    };
    CHECK(countWithin(2 << 20) * 2 <= countWithin(64 << 20));
}

} // namespace dpucheck::test
