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
    EventSet sifted = 0;              ///< The events that have happened here,
    std::vector<const Check*> checks; ///< and the checks of those that can match here.
    std::vector<Shortcut> shortcuts;
};

/// Turns matches into hits: drops those that are hidden or outranked, and merges the rest.
class Tally {
public:
    explicit Tally(const Config& config) : config_(config) {}

    const Config& config() const { return config_; }
    /// Takes all the checks that match one event.
    void add(const std::vector<const Check*>& matches, const Facts& facts, SiteRecord& site);
    /// Counts what is pending, and forgets what is hidden.
    void startLaunch();
    std::vector<Hit> hits() const;
    /// Grows whenever a hit first occurs, or reaches its `min-count`.
    std::size_t revision() const;
    /// The rules that may have hidden or outranked another.
    std::set<std::string> hiders() const;

private:
    /// The bytes on which a rule is hidden.
    struct Marks {
        bool everything = false;
        SpanSet spans;
        SpanSet written;
        /// Bytes that were only read, by the site of the read. They explain no race but those of that read.
        std::map<engine::Site, SpanSet> reads;

        void add(const dpu::Span& span, const engine::Event& cause);
        bool cover(const engine::Event& event) const;
    };
    struct RuleMarks {
        Marks byOthers;
        Marks byItself;
        std::set<std::size_t> others; ///< That made the marks.
    };
    /// A match that a later event of the same instruction can still outrank.
    struct Pending {
        std::size_t rule = 0;
        std::size_t hit = 0;
        std::array<int, 2> tasklets = {engine::kNoTasklet, engine::kNoTasklet};
        bool counts = true;
        std::unique_ptr<Hit> description; ///< If it is the first, or the one to keep.
    };
    /// The calls as far as the user's code, and which entries of `suppress` the rest is `within`.
    using Path = std::pair<std::vector<dpu::Pc>, std::vector<bool>>;
    using Key = std::tuple<const engine::Program*, Path, std::size_t, std::string, Severity, std::uint32_t>;

    void consider(const Check& check, const Facts& facts, SiteRecord& site);
    std::size_t findHit(SiteRecord::Shortcut wanted, const Facts& facts, SiteRecord& site);
    Path pathOf(std::vector<dpu::Pc> calls, const Facts& facts) const;
    void mark(const Check& check, const Facts& facts);
    bool isOutranked(std::size_t rule) const { return std::ranges::count(outranked_, rule, &Outranking::first) != 0; }
    void creditOutrankers(std::size_t rule);
    /// Returns how many hits that makes news of.
    std::size_t countPending(std::vector<Hit>& hits) const;
    void closeInstruction();

    std::vector<Hit> hits_; ///< One whose every match was outranked has a count of 0.
    std::map<Key, std::size_t> indices_;
    const Config& config_;
    std::map<std::size_t, RuleMarks> marks_; ///< By rule.
    std::uint64_t record_ = 0;
    std::size_t revision_ = 0;
    std::vector<Pending> pending_;
    using Outranking = std::pair<std::size_t, std::size_t>; ///< A rule, and the one that outranks it.
    std::vector<Outranking> outranked_;
    std::set<std::size_t> hiders_;
};

} // namespace dpucheck::rules
