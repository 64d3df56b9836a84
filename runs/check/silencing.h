#pragma once

#include "check/executable.h"
#include "engine/machine.h"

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
    /// `hit`, placed on the source of `executable`, and silenced if it is to be.
    rules::Finding findingOf(const rules::Hit& hit, const Executable& executable);
    /// The entries of `suppress` in its config, and its comments that were used, ran, or name no known rule.
    std::vector<rules::Silencer> silencersOf(const Executable& executable, const CommentsRun& run) const;

private:
    rules::Silence judge(const rules::Hit& hit, const rules::Finding& finding, const Executable& executable);

    std::set<const rules::Suppression*> usedSuppressions_;
    std::set<const adapters::IgnoreComment*> usedComments_;
};

} // namespace dpucheck::check
