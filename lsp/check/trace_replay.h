#pragma once

#include "check/silencing.h"
#include "rules/judge.h"

namespace dpucheck {

/// Takes one trace through the decoder, the machine and the rules.
class TraceReplay final : public TraceCheck, private TraceDecoder::Client {
public:
    /// `config`, `options` and `finder` must outlive it.
    TraceReplay(const Config& config, const CheckOptions& options, ProgramFinder& finder,
                const std::filesystem::path& trace);

    void feed(std::span<const std::byte> bytes) override;
    Report report() override;
    Standing standing() const override;

    /// Ends the check for a cause outside the bytes. The first cause counts.
    void fail(std::string message);
    bool failed() const { return failure_.has_value(); }

private:
    Machine& allocate(const Chip& chip) override;
    void load(const LoadedCode& code) override;

    template <typename Work>
    void guarded(const Work& work);
    void feedUpToLimit(std::span<const std::byte> bytes);
    std::uint64_t instructions() const;
    /// Call while the machine still knows what the loaded program did.
    void noteWhatRan();
    void unload();
    Profile profileOfLoaded() const;
    /// The hits, placed on the source and silenced, with the silencers.
    Report judged() const;
    /// Why the trace cannot end here, if it cannot.
    std::optional<std::string> unfinished() const;

    const Config& config_;
    const CheckOptions& options_;
    ProgramFinder& finder_;
    bool overLimit_ = false;
    std::filesystem::path trace_;
    std::string name_;
    std::map<const Program*, const Executable*> executables_;
    const Executable* loaded_ = nullptr;
    CommentsRun commentsRun_;
    Judge judge_;
    std::unique_ptr<Machine> machine_;
    TraceDecoder decoder_;
    std::uint64_t earlierInstructions_ = 0; ///< Of earlier allocations.
    Profile earlierProfile_;                ///< Of earlier loads.
    std::vector<Problem> problems_;
    std::optional<Problem> failure_;
};

} // namespace dpucheck
