#pragma once

#include "check/program_finder.h"

namespace dpucheck::check {

/// What to say of a comment that silences nothing.
rules::Finding hintOf(const adapters::IgnoreComment& comment, const rules::Config& config);

/// The ignore comments whose lines ran, in one trace.
using CommentsRun = std::set<const adapters::IgnoreComment*>;

/// Adds those of the program that `machine` has loaded.
void noteCommentsRun(const Executable& executable, const engine::Machine& machine, CommentsRun& run);

/// Applies `suppress` and the ignore comments to the hits of one trace, and remembers which of them were used.
class Silencing {
public:
    /// Both must outlive it.
    Silencing(const rules::Config& config, const adapters::ProjectFiles& project)
        : config_(config), project_(project) {}

    /// `finding` is `hit`, placed on the source of `executable`.
    rules::Silence judge(const rules::Hit& hit, const rules::Finding& finding, const Executable& executable);
    /// Every entry of `suppress`.
    std::vector<rules::Silencer> suppressions() const;
    /// The comments of `executable` that were used, ran, or name no known rule.
    std::vector<rules::Silencer> comments(const Executable& executable, const CommentsRun& run) const;

private:
    const rules::Config& config_;
    const adapters::ProjectFiles& project_;
    std::set<const rules::Suppression*> usedSuppressions_;
    std::set<const adapters::IgnoreComment*> usedComments_;
};

} // namespace dpucheck::check
