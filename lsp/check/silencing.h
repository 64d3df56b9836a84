#pragma once

#include "check/program_finder.h"

namespace dpucheck {

/// The ignore comments whose lines ran, in one trace.
using CommentsRun = std::set<const IgnoreComment*>;

/// Adds those of the program that `machine` has loaded.
void noteCommentsRun(const Executable& executable, const Machine& machine, CommentsRun& run);

/// Applies `suppress` and the ignore comments to the hits of one trace, and remembers which of them were used.
class Silencing {
public:
    /// Both must outlive it.
    Silencing(const Config& config, const ProjectFiles& project) : config_(config), project_(project) {}

    /// `finding` is `hit`, placed on the source of `executable`.
    Silence judge(const Hit& hit, const Finding& finding, const Executable& executable);
    /// Every entry of `suppress`.
    std::vector<Silencer> suppressions() const;
    /// The comments of `executable` that were used, ran, or name no known rule.
    std::vector<Silencer> comments(const Executable& executable, const CommentsRun& run) const;

private:
    const Config& config_;
    const ProjectFiles& project_;
    std::set<const Suppression*> usedSuppressions_;
    std::set<const IgnoreComment*> usedComments_;
};

} // namespace dpucheck
