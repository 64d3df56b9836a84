// A copy of a machine's state, taken at any record, finishes as the original would have.

#include "judge_fixture.h"
#include "recording.h"
#include "rules/fields/words.h"

#include <utility>

namespace dpucheck::test {
namespace {

/// Lets a machine go on with another judge.
struct Relay final : engine::Observer {
    explicit Relay(rules::Judge& first) : judge(&first) {}

    void programLoaded(const engine::Program& program) override { judge->programLoaded(program); }
    void launchStarted() override { judge->launchStarted(); }
    void deliver(const engine::Event& event, const engine::Inspector& state) override { judge->deliver(event, state); }
    bool wantsAccessesAt(dpu::Pc pc, bool write, std::uint32_t size) override {
        return judge->wantsAccessesAt(pc, write, size);
    }
    bool wantsAccessesTo(engine::Object::Kind kind, const engine::Global* global) override {
        return judge->wantsAccessesTo(kind, global);
    }
    bool wantsOrdinary(engine::EventKind kind) override { return judge->wantsOrdinary(kind); }
    bool wantsOrdinaryStack(int tasklet, std::uint32_t size) override {
        return judge->wantsOrdinaryStack(tasklet, size);
    }

    rules::Judge* judge;
};

std::string outcomeOf(const rules::Judge& judge, const engine::Machine& machine) {
    std::string text = described(judge.hits());
    for (const rules::Hit& hit : judge.hits()) {
        for (const engine::VariableValue& value : hit.variables)
            text += base::concat(value.name, '=', value.text, ' ');
        for (const engine::HistoryLine& line : hit.history)
            for (const std::string& effect : rules::effectsInWords(line))
                text += effect;
    }
    const engine::Usage usage = machine.usage();
    for (const engine::Usage::AtPc& at : usage.code)
        text += base::concat(' ', at.instructions, ',', at.dmaBytes, ',', at.calls);
    for (const auto& [name, lock] : usage.locks)
        text += base::concat(' ', name.symbol, lock.acquisitions, ',', lock.spins);
    return base::concat(text, ' ', usage.heapPeak, ' ', machine.instructions());
}

/// The original runs on to its end and is destroyed before the copy takes over, so that they can share nothing.
std::string outcomeOfCopyAt(Recording& recording, const rules::Config& config, std::size_t record) {
    const std::span<const std::byte> before = recording.bytes().first(record * sizeof(dpu::Step));
    const std::span<const std::byte> after = recording.bytes().subspan(before.size());
    rules::Judge judge = Recording::judgeOf(config), other = Recording::judgeOf(config);
    Relay relay(judge);
    adapters::TraceDecoder decoder = recording.start(relay);
    decoder.feed(before);
    std::shared_ptr<const engine::MachineState> saved = recording.machine().save();

    relay.judge = &other;
    if (recording.program() != nullptr)
        other.programLoaded(*recording.program());
    adapters::TraceDecoder(decoder).feed(after);

    recording.replaceMachine(judge);
    recording.machine().restore(*std::exchange(saved, nullptr));
    decoder.feed(after);
    decoder.flush();
    return outcomeOf(judge, recording.machine());
}

void checkCopies(const std::string& project, const std::string& trace, std::size_t copies) {
    constexpr std::size_t kPreludeRecords = 7;
    const rules::Config config = Trial::configOf("rules:\n"
                                                 "  each-lock: {event: lock, message: '{lock.name}'}\n"
                                                 "  each-block: {event: alloc, message: '{object.address}'}\n"
                                                 "  each-end: {event: launch-end, message: '{usage.heap_peak}'}\n",
                                                 Trial::Rules::BuiltInToo);
    Recording recording(std::filesystem::path(TEST_DATA "/" + project).lexically_normal(), trace,
                        {.verify = true, .history = 3});
    rules::Judge judge = Recording::judgeOf(config);
    adapters::TraceDecoder decoder = recording.start(judge);
    decoder.feed(recording.bytes());
    decoder.flush();
    REQUIRE(!judge.hits().empty());
    const std::string expected = outcomeOf(judge, recording.machine());
    for (std::size_t record = kPreludeRecords; record <= decoder.records(); record += decoder.records() / copies + 1) {
        INFO(project, " at record ", record);
        REQUIRE(outcomeOfCopyAt(recording, config, record) == expected);
    }
}

} // namespace

TEST_CASE("a copy of the state at any record finishes with the same report") {
    checkCopies("../../examples/factors", "traces/trace-0000-00", SIZE_MAX);
    for (const char* project : {"ring", "gating/histogram", "gating/pool", "gating/heap-dma", "gating/overflow"})
        checkCopies(project, "trace-0000-00.xz", 12);
}

} // namespace dpucheck::test

TEST_CASE("a machine takes known code only if it has the same words") {
    const rules::Config config;
    Recording recording(TEST_DATA "/ring", "trace-0000-00.xz");
    rules::Judge judge = Recording::judgeOf(config);
    recording.start(judge).feed(recording.bytes());
    engine::Machine& machine = recording.machine();
    const engine::Program& program = *recording.program();
    const engine::SourceEvidence evidence;
    const auto known = machine.load(program, evidence, {});
    CHECK(machine.load(program, evidence, {}, known) == known);
    machine.writeIram(1, program.code[1].word ^ 1, true);
    CHECK(machine.load(program, evidence, {}, known) != known);
}
