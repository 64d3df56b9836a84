// Input: a byte that picks an executable and the options, then a trace. The executable is taken whatever code the
// trace loads, so that mutated instructions reach the engine and the rules.

#include "adapters/elf/program_reader.h"
#include "adapters/trace/trace_decoder.h"
#include "base/error.h"
#include "rules/config/config.h"
#include "rules/judge/judge.h"

namespace {

using namespace dpucheck;

class FuzzedReplay final : public adapters::TraceDecoder::Client {
public:
    FuzzedReplay(const rules::Config& config, const char* program)
        : program_(adapters::readProgram(program)),
          judge_(config, "0000-00", [](const engine::Program& of, std::uint32_t file) { return of.files.at(file); }) {}

    void setOptions(const engine::ReplayOptions& options) { options_ = options; }

    engine::Machine& allocate(const dpu::Chip& chip) override { return machine_.emplace(chip, options_, judge_); }
    void load(const adapters::LoadedCode&) override { machine_->load(*program_, noEvidence_, {}); }

private:
    std::unique_ptr<const engine::Program> program_;
    engine::SourceEvidence noEvidence_;
    engine::ReplayOptions options_;
    rules::Judge judge_;
    std::optional<engine::Machine> machine_;
};

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const auto config = rules::loadConfig(std::nullopt, TEST_DATA).config;
    // They last, since preparing the rules for a program takes longer than a replay.
    static std::array replays{FuzzedReplay(*config, TEST_DATA "/gating/heap-dma/program.elf"),
                              FuzzedReplay(*config, TEST_DATA "/gating/histogram/program.elf"),
                              FuzzedReplay(*config, TEST_DATA "/gating/overflow/program.elf"),
                              FuzzedReplay(*config, TEST_DATA "/gating/pool/program.elf")};
    if (size == 0)
        return 0;
    FuzzedReplay& replay = replays.at(data[0] % 4);
    replay.setOptions({.verify = (data[0] & 4) != 0, .history = data[0] & 8U});
    adapters::TraceDecoder decoder(replay);
    const auto bytes = std::as_bytes(std::span(data + 1, size - 1));
    try {
        decoder.feed(bytes.first(bytes.size() / 3));
        decoder.feed(bytes.subspan(bytes.size() / 3));
        decoder.flush();
    } catch (const base::Error&) { // A refusal is the right answer to most inputs.
    }
    return 0;
}
