#pragma once

#include "check/program_finder.h"
#include "check/silencing.h"
#include "rules/judge/judge.h"

namespace dpucheck::check {

/// Takes one trace through the decoder, the machine and the rules.
class TraceReplay final : public TraceCheck, private adapters::TraceDecoder::Client {
public:
    /// `options` and `finder` must outlive it.
    TraceReplay(const CheckOptions& options, ProgramFinder& finder, const std::filesystem::path& trace);

    void feed(std::span<const std::byte> bytes) override;
    void note(adapters::HostNote note) override;
    Progress progress() const override;
    std::vector<rules::Finding> findings() const override;
    rules::Report report() override;
    Standing standing() const override;

    /// Ends the check for a cause outside the bytes. The first cause counts.
    void fail(std::string message);
    void runOutOfMemory();
    void stop();
    bool failed() const { return failure_.has_value(); }

    // For taking checkpoints. The pointers are null until there is such a thing.
    engine::Machine* machine() { return machine_.get(); }
    const adapters::TraceDecoder& decoder() const { return decoder_; }
    const Executable* loaded() const { return loaded_; }
    std::vector<const Executable*> executables() const;

private:
    engine::Machine& allocate(const dpu::Chip& chip) override;
    void load(const adapters::LoadedCode& code) override;

    template <typename Work>
    void guarded(const Work& work);
    void feedRecords(std::span<const std::byte> bytes);
    void take(const adapters::HostNote& note);
    void feedUpToLimit(std::span<const std::byte> bytes);
    std::uint64_t instructions() const;
    /// Call while the machine still knows what the loaded program did.
    void noteWhatRan();
    void unload();
    rules::Profile profileOfLoaded() const;
    /// The hits, placed on the source and silenced, with the silencers.
    rules::Report judged() const;
    /// Why the trace cannot end here, if it cannot.
    std::optional<rules::Problem> unfinished() const;

    const CheckOptions& options_;
    ProgramFinder& finder_;
    bool overLimit_ = false;
    std::uint64_t bytes_ = 0;     ///< That were fed.
    std::uint64_t unchecked_ = 0; ///< The records that came after the check had failed.
    std::deque<adapters::HostNote> notes_;
    std::filesystem::path trace_;
    std::string name_;
    std::map<const engine::Program*, const Executable*> executables_;
    const Executable* loaded_ = nullptr;
    CommentsRun commentsRun_;
    rules::Judge judge_;
    std::unique_ptr<engine::Machine> machine_;
    adapters::TraceDecoder decoder_;
    std::uint64_t earlierInstructions_ = 0;               ///< Of earlier allocations.
    rules::Profile earlierProfile_;                       ///< Of earlier loads.
    std::map<std::uint32_t, std::uint64_t> skippedSpins_; ///< Of the loaded program, by lock.
    std::set<rules::Problem> problems_;
    std::optional<rules::Problem> failure_;
};

} // namespace dpucheck::check
