#pragma once

#include "rules/findings/problem.h"
#include "rules/findings/profile.h"

namespace dpucheck::rules {

/// Stands in the place of a rule's id, in the hint of a Silencer.
constexpr std::string_view kUnusedSuppression = "unused-suppression";

/// An entry of `suppress`, or one rule of an ignore comment, that had its chance to silence something.
struct Silencer {
    Finding hint; ///< What to report if no trace uses it.
    bool used = false;
};

constexpr std::string_view kBuiltinSimulator = "builtin", kVendorSimulator = "vendor";

/// The result of checking some traces.
struct Report {
    std::vector<Finding> findings; ///< In order of location, then rule; but leads first, if it needs them.
    std::vector<Problem> problems;
    std::uint64_t traces = 0;
    std::uint64_t instructions = 0;
    std::vector<Finding> silenced;      ///< Ordered as `findings`, then by what silenced them.
    std::vector<Finding> belowMinCount; ///< Filled by `conclude`, also with the leads that are not needed.
    std::vector<Silencer> silencers;    ///< In order of location.
    std::multiset<std::string> dpus;    ///< One for each trace that was read; tells two clean shards apart.
    Profile profile;                    ///< Empty unless it was asked for.
    bool isTimed = false;               ///< The run has kept the clock. A stored report does not keep this.
    std::set<std::string> simulators;   ///< That ran the program; empty if only traces were checked.

    /// That an error has ended the run of the traces in some folder: `deadlockHoldsRun` and `wildJumpEndsRun`.
    std::set<Problem> runEndings;
    std::vector<Problem> excused; ///< They hold unless an error is shown. `conclude` decides.
    std::set<std::string> hiders; ///< The rules that have hidden a knock-on effect. A stored report lacks them.

    bool showsError() const;
    /// The host has failed, and no error says why.
    bool needsLeads() const;
    /// One whose rule `completes-run`.
    bool showsEndlessRun() const;
    /// Also those that are not shown, and the hints of the silencers.
    void forEachFinding(const std::function<void(Finding&)>& visit);
    /// Gives each file another name.
    void rename(const std::function<std::string(const std::string&)>& nameOf);

    /// Whether all of the input was checked.
    bool complete() const;
    bool has(Problem::Cause cause) const;
    /// It is incomplete only because the run was to end at its first error.
    bool stoppedOnError() const;
    /// Adds the findings and sums of `other`. Findings of one rule at one location become one. The result does not
    /// depend on the order in which reports are added, nor on whether they were concluded.
    void absorb(Report other);
    /// It is of the same host as another report, under another schedule. Only its instructions count again.
    void countAsFurtherSchedule();
    void setSeed(std::optional<std::uint64_t> seed);
    void markAsOfEarlierRun();
    /// The host has failed in this run.
    void markRacesAsDecisive(std::uint64_t seed);
    /// Does what only the sum of all traces can tell: joins the findings that builds put on different parts of one
    /// expression, sets aside those under their `min-count`, excuses the traces that a run's ending cut short, and if
    /// the check is complete adds a hint for each unused silencer.
    void conclude();
    /// How many findings would be shown but for `silence`.
    std::size_t countSilenced(Silence silence) const;
};

} // namespace dpucheck::rules
