// Input: a byte that picks an executable and the options, then a trace. The executable is taken whatever code the
// trace loads, so that mutated instructions reach the engine and the rules.

#include "adapters/elf/program_reader.h"
#include "adapters/trace/trace_decoder.h"
#include "rules/config.h"
#include "rules/judge.h"

namespace {

using namespace dpucheck;

class FuzzedReplay final : public TraceDecoder::Client {
public:
    FuzzedReplay(const Config& config, const Program& program, const ReplayOptions& options)
        : program_(program), options_(options),
          judge_(config, "0000-00", [](const Program& of, std::uint32_t file) { return of.files.at(file); }) {}

    Machine& allocate(const Chip& chip) override { return machine_.emplace(chip, options_, judge_); }
    void load(const LoadedCode&) override { machine_->load(program_, nullptr); }

private:
    const Program& program_;
    ReplayOptions options_;
    Judge judge_;
    std::optional<Machine> machine_;
};

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const auto config = loadConfig(std::nullopt, TEST_DATA).config;
    static const std::array programs{
        readProgram(TEST_DATA "/gating/heap-dma/program.elf"), readProgram(TEST_DATA "/gating/histogram/program.elf"),
        readProgram(TEST_DATA "/gating/overflow/program.elf"), readProgram(TEST_DATA "/gating/pool/program.elf")};
    if (size == 0)
        return 0;
    FuzzedReplay replay(*config, *programs.at(data[0] % 4), {.verify = (data[0] & 4) != 0, .history = data[0] & 8U});
    TraceDecoder decoder(replay);
    const auto bytes = std::as_bytes(std::span(data + 1, size - 1));
    try {
        decoder.feed(bytes.first(bytes.size() / 3));
        decoder.feed(bytes.subspan(bytes.size() / 3));
        decoder.flush();
    } catch (const Error&) { // A refusal is the right answer to most inputs.
    }
    return 0;
}
