#pragma once

#include "adapters/trace/trace_file.h"
#include "base/text.h"
#include "check/program_finder.h"
#include "rules/judge/judge.h"

namespace dpucheck::test {

/// A trace of one DPU, read once and replayed many times.
class Recording final : public adapters::TraceDecoder::Client {
public:
    Recording(const std::filesystem::path& project, const std::string& trace, engine::ReplayOptions options = {})
        : trace_(project / trace), files_(std::make_shared<adapters::ProjectFiles>(project)),
          finder_(std::make_shared<rules::Config>(), {.project = files_}), options_(options) {
        adapters::readTraceFile(trace_, [&](std::span<const std::byte> bytes, std::uint64_t) {
            bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
            return true;
        });
    }

    std::span<const std::byte> bytes() const { return bytes_; }
    engine::Machine& machine() { return *machine_; }
    const engine::Program* program() const { return program_; }

    static rules::Judge judgeOf(const rules::Config& config, rules::Judge::Gating gating = rules::Judge::Gating::On) {
        const auto displayPath = [](const engine::Program& program, std::uint32_t file) {
            return std::filesystem::path(program.files[file]).filename().string();
        };
        return {config, "0000-00", displayPath, gating};
    }

    /// Gives a decoder from which `observer` hears.
    adapters::TraceDecoder start(engine::Observer& observer) {
        observer_ = &observer;
        program_ = nullptr;
        return adapters::TraceDecoder(*this);
    }

    /// Puts a new machine where the old one was, so that decoders go on with it.
    void replaceMachine(engine::Observer& observer) { machine_.emplace(chip_, options_, observer); }

    std::vector<rules::Hit> replay(const rules::Config& config, rules::Judge::Gating gating) {
        rules::Judge judge = judgeOf(config, gating);
        adapters::TraceDecoder decoder = start(judge);
        decoder.feed(bytes_);
        decoder.flush();
        return judge.hits();
    }

private:
    engine::Machine& allocate(const dpu::Chip& chip) override {
        chip_ = chip;
        return machine_.emplace(chip, options_, *observer_);
    }
    void load(const adapters::LoadedCode& code) override {
        const check::Executable* executable = std::get<const check::Executable*>(finder_.find(trace_, code));
        program_ = executable->program.get();
        machine().load(*program_, executable->evidence, {});
    }

    std::filesystem::path trace_;
    std::shared_ptr<const adapters::ProjectFiles> files_;
    check::ProgramFinder finder_;
    engine::ReplayOptions options_;
    std::vector<std::byte> bytes_;
    engine::Observer* observer_ = nullptr;
    const engine::Program* program_ = nullptr;
    dpu::Chip chip_;
    std::optional<engine::Machine> machine_;
};

inline std::string described(const std::vector<rules::Hit>& hits) {
    std::string text;
    for (const rules::Hit& hit : hits) {
        text += base::concat(hit.rule, ": ", hit.message, " x", hit.count, " from record ", hit.first.record, " at");
        for (const dpu::Pc pc : hit.place.calls)
            text += base::concat(' ', pc);
        for (const int tasklet : hit.tasklets)
            text += base::concat(" t", tasklet);
        text += '\n';
    }
    return text;
}

} // namespace dpucheck::test
