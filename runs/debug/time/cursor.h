#pragma once

#include "adapters/trace/trace_decoder.h"
#include "check/program_finder.h"
#include "debug/time/tape.h"
#include "engine/state_view.h"

namespace dpucheck::debug {

/// All that a replay needs in order to go on from a record.
struct Checkpoint {
    std::shared_ptr<const engine::MachineState> state; ///< Null before the trace's header has ended.
    adapters::TraceDecoder decoder;
    const check::Executable* executable = nullptr;

    std::uint64_t record() const { return decoder.records(); }
    engine::StateView view() const { return engine::StateView(*state); }
};

/// A replay that judges nothing, and can be put back.
class Cursor final : public Tape::Player, private adapters::TraceDecoder::Client, private engine::Observer {
public:
    Cursor(check::ProgramFinder& finder, std::filesystem::path trace, const engine::ReplayOptions& options)
        : finder_(finder), trace_(std::move(trace)), options_(options), decoder_(*this) {}

    std::uint64_t record() const { return decoder_.records(); }
    const check::Executable* executable() const { return executable_; }
    Checkpoint save() const { return {machine_ ? machine_->save() : nullptr, decoder_, executable_}; }
    void restore(const Checkpoint& checkpoint);
    /// It may be null.
    void setWatcher(engine::Watcher* watcher);

    bool feed(std::span<const std::byte> bytes) override;
    engine::Machine* machine() override { return machine_.get(); }

private:
    engine::Machine& allocate(const dpu::Chip& chip) override;
    void load(const adapters::LoadedCode& code) override;

    void programLoaded(const engine::Program& /*program*/) override {}
    void launchStarted() override {}
    void deliver(const engine::Event& /*event*/, const engine::Inspector& /*inspector*/) override {}
    bool wantsAccessesAt(dpu::Pc /*pc*/, bool /*write*/, std::uint32_t /*size*/) override { return false; }
    bool wantsAccessesTo(engine::Object::Kind /*kind*/, const engine::Global* /*global*/) override { return false; }
    bool wantsOrdinary(engine::EventKind /*kind*/) override { return false; }
    bool wantsOrdinaryStack(int /*tasklet*/, std::uint32_t /*capacity*/) override { return false; }

    check::ProgramFinder& finder_;
    std::filesystem::path trace_;
    engine::ReplayOptions options_;
    adapters::TraceDecoder decoder_;
    std::unique_ptr<engine::Machine> machine_;
    const check::Executable* executable_ = nullptr;
    engine::Watcher* watcher_ = nullptr;
};

} // namespace dpucheck::debug
