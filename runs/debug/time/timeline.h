#pragma once

#include "base/ladder.h"
#include "check/check.h"
#include "debug/time/cursor.h"
#include "engine/state_view.h"

#include <deque>

namespace dpucheck::debug {

/// What to look for in a run. A test that is left empty never holds.
struct Search {
    /// Of an instruction that is about to take effect.
    std::function<bool(const engine::StateView&, const engine::Tasklet&, dpu::Pc)> step;
    std::function<bool(const dpu::Span&)> hostWrite;
    /// If it is given, only these instructions of a program can match, and stretches without them are skipped.
    std::function<std::vector<dpu::Pc>(const check::Executable&)> candidates;
    bool seesSpinning = false;
    /// Is told when the next record to be tested does not follow the last one of this search.
    std::function<void()> afterGap;
};

struct Found {
    enum class Outcome : std::uint8_t { Match, Limit, Interrupted };

    Outcome outcome = Outcome::Limit;
    std::uint64_t record = 0; ///< Of the match, or how far the search came.
    int tasklet = engine::kNoTasklet;

    explicit operator bool() const { return outcome == Outcome::Match; }
};

struct CheckpointLimits {
    std::uint64_t interval = 1 << 20; ///< In records. It doubles whenever they outgrow the budget.
    std::size_t budget = std::size_t{192} << 20;
};

/// The run of one DPU, at any record. It is checked once from start to end, which leaves checkpoints; going back is
/// restoring one and playing forward. A position is the index of the next record to be played. Throws Error.
class Timeline {
public:
    /// If it is stopped, the run ends as far as it came.
    Timeline(std::shared_ptr<const rules::Config> config, check::CheckOptions options,
             const std::filesystem::path& trace, const std::stop_token& stop = {}, CheckpointLimits limits = {});

    const rules::Report& report() const { return report_; }
    const std::vector<const check::Executable*>& executables() const { return executables_; }
    const adapters::SourceTree& sources() const { return finder_.sources(); }
    const Tape& tape() const { return tape_; }
    /// Of the host's latest call. Its line is 0 if that is not known.
    rules::Location hostLineAt(std::uint64_t record) const;
    std::uint64_t end() const { return end_; }
    std::size_t checkpoints() const { return checkpoints_.size(); }

    std::uint64_t position() const { return cursor_.record(); }
    void seek(std::uint64_t record);
    /// Both are empty until a program is loaded.
    const check::Executable* executable() const { return cursor_.executable(); }
    std::optional<engine::StateView> state() {
        return executable() ? std::optional(engine::StateView(cursor_.machine()->current())) : std::nullopt;
    }

    /// The rest leave the position anywhere.
    void watch(std::uint64_t from, std::uint64_t to, engine::Watcher& watcher);
    /// The first and the last match among the records [from, to).
    Found findFirst(const Search& search, std::uint64_t from, std::uint64_t to, const std::stop_token& stop = {});
    Found findLast(const Search& search, std::uint64_t from, std::uint64_t to, const std::stop_token& stop = {});
    /// For a search's tests: the record that they are asked about.
    std::uint64_t recordUnderTest() const { return underTest_; }
    /// The latest position before `record` from which playing is cheap.
    std::uint64_t checkpointBefore(std::uint64_t record) const { return checkpointAt(record - 1)->record(); }

private:
    void scout(const std::filesystem::path& trace, const std::stop_token& stop);
    void keep(Checkpoint checkpoint);
    /// The last one that is not after the record.
    std::vector<Checkpoint>::const_iterator checkpointAt(std::uint64_t record) const;
    bool canSkip(const Search& search, std::vector<Checkpoint>::const_iterator first) const;
    void playTo(std::uint64_t record);

    std::shared_ptr<const rules::Config> config_;
    Tape tape_;
    check::CheckOptions options_;
    CheckpointLimits limits_;
    check::ProgramFinder finder_;
    std::shared_ptr<const adapters::KeptSources> keptSources_; ///< May be null.
    Cursor cursor_;
    rules::Report report_;
    std::vector<const check::Executable*> executables_;
    std::uint64_t end_ = 0;
    std::vector<Checkpoint> checkpoints_; ///< The first is at 0.
    std::size_t footprint_ = 0;
    base::Ladder<Checkpoint> ladder_; ///< For when the checkpoints have been thinned out.
    std::deque<Checkpoint> nearby_;   ///< Just before the latest positions, so that stepping is quick.
    bool isCursorSound_ = true;
    std::uint64_t underTest_ = 0;
};

} // namespace dpucheck::debug
