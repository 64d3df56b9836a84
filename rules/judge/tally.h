#pragma once

#include "rules/judge/docket.h"
#include "rules/judge/span_set.h"

#include <tuple>

namespace dpucheck::rules {

/// What is remembered of one site while its program is loaded.
struct SiteRecord {
    /// Leads to a Hit without a search by call stack.
    struct Shortcut {
        std::size_t rule = 0;
        const engine::Variable* variable = nullptr;
        Severity severity = Severity::Error;
        engine::Site place = engine::kNoSite;
        std::uint32_t hostLine = 0;
        std::size_t hit = 0;
    };

    SiteFacts facts;
    std::vector<const Check*> checks; ///< Those that can match here.
    std::vector<Shortcut> shortcuts;
};

/// Turns matches into hits: drops those that are hidden or outranked, and merges the rest.
class Tally {
public:
    Tally(std::size_t rules, std::optional<int> onlyTasklet) : onlyTasklet_(onlyTasklet), marks_(rules) {}

    /// Takes all the checks that match one event.
    void add(const std::vector<const Check*>& matches, const Facts& facts, SiteRecord& site);
    /// Counts what is pending, and forgets what is hidden.
    void startLaunch();
    std::vector<Hit> hits() const;
    /// Grows whenever a hit first occurs, or reaches its `min-count`.
    std::size_t revision() const;

private:
    /// The bytes on which a rule is hidden.
    struct Marks {
        bool everything = false;
        SpanSet spans;

        bool cover(const engine::Event& event) const;
    };
    struct RuleMarks {
        Marks byOthers;
        Marks byItself;
    };
    /// A match that a later event of the same instruction can still outrank.
    struct Pending {
        std::size_t rule = 0;
        std::size_t hit = 0;
        std::array<int, 2> tasklets = {engine::kNoTasklet, engine::kNoTasklet};
        bool counts = true;
        std::unique_ptr<Hit> description; ///< If it is the first, or the one to keep.
    };
    using Key =
        std::tuple<const engine::Program*, std::vector<engine::Pc>, std::size_t, std::string, Severity, std::uint32_t>;

    void consider(const Check& check, const Facts& facts, SiteRecord& site);
    std::size_t findHit(SiteRecord::Shortcut wanted, const Facts& facts, SiteRecord& site);
    void mark(const Check& check, const Facts& facts);
    bool isOutranked(std::size_t rule) const;
    /// Returns how many hits that makes news of.
    std::size_t countPending(std::vector<Hit>& hits) const;
    void closeInstruction();

    std::vector<Hit> hits_; ///< One whose every match was outranked has a count of 0.
    std::map<Key, std::size_t> indices_;
    std::optional<int> onlyTasklet_;
    std::vector<RuleMarks> marks_;
    std::uint64_t record_ = 0;
    std::size_t revision_ = 0;
    std::vector<Pending> pending_;
    std::vector<std::size_t> outranked_;
};

} // namespace dpucheck::rules
