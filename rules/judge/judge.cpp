#include "rules/judge/judge.h"

#include "rules/fields/host_trail.h"
#include "rules/judge/tally.h"
#include "rules/language/gate.h"

#include <algorithm>
#include <list>
#include <unordered_map>

namespace dpucheck::rules {
namespace {

/// A site is a place with its callers, so there can be any number. What is known of one is soon found again.
constexpr std::size_t kMostSites = 16384;

bool matches(const Trigger& trigger, const Facts& facts) {
    return trigger.event == facts.event.kind && (!trigger.when || evaluateCondition(*trigger.when, facts)) &&
           std::ranges::none_of(trigger.unless,
                                [&](const ExpressionPtr& exception) { return evaluateCondition(*exception, facts); });
}

} // namespace

/// What is worked out once for a loaded program.
struct JudgedProgram {
    JudgedProgram(const Config& config, Vocabulary names, bool gated, std::shared_ptr<const Docket> known)
        : vocabulary(std::move(names)),
          docket(known ? std::move(known) : std::make_shared<const Docket>(config, vocabulary, gated)) {}

    /// A machine that is given another's code asks nothing.
    const Gate& gate() { return madeGate ? *madeGate : madeGate.emplace(vocabulary, docket->triggers()); }

    Vocabulary vocabulary;
    std::shared_ptr<const Docket> docket;
    std::optional<Gate> madeGate;
    std::unordered_map<engine::Site, SiteRecord> sites;
};

struct Judge::State {
    std::string dpu;
    DisplayPath displayPath;
    bool gated;
    std::list<Tally> tallies; ///< One for each config; the last is in use.
    std::unique_ptr<JudgedProgram> current;
    std::vector<const Check*> matching;
    HostTrail host;
    std::shared_ptr<const Docket> nextDocket;

    SiteRecord& recordOf(engine::Site site, const Scene& scene) const {
        if (const auto found = current->sites.find(site); found != current->sites.end())
            return found->second;
        if (current->sites.size() == kMostSites)
            current->sites.clear();
        return current->sites.emplace(site, SiteRecord{SiteFacts(current->vocabulary, scene.callStack(site))})
            .first->second;
    }

    void sift(SiteRecord& record, engine::EventKind kind) const {
        Assumption here(current->vocabulary, kind, false);
        here.site = &record.facts;
        for (const Check& check : current->docket->checksIn(record.facts.file))
            if (check.trigger->event == kind && (!gated || mayMatch(*check.trigger, here)))
                record.checks.push_back(&check);
        record.sifted |= eventSet(kind);
    }
};

Judge::Judge(const Config& config, std::string dpu, DisplayPath displayPath, Gating gating)
    : state_(new State{std::move(dpu), std::move(displayPath), gating == Gating::On}) {
    use(config);
}

Judge::~Judge() = default;

void Judge::use(const Config& config, std::shared_ptr<const Docket> known) {
    state_->nextDocket = std::move(known);
    std::list<Tally>& tallies = state_->tallies;
    const auto found = std::ranges::find_if(tallies, [&](const Tally& tally) { return &tally.config() == &config; });
    if (found == tallies.end())
        tallies.emplace_back(config);
    else
        tallies.splice(tallies.end(), tallies, found);
}

std::shared_ptr<const Docket> Judge::commonDocket() const {
    return state_->current->vocabulary.hasNamedDpu() ? nullptr : state_->current->docket;
}

std::vector<Hit> Judge::hits() const {
    std::vector<Hit> hits;
    for (const Tally& tally : state_->tallies)
        std::ranges::move(tally.hits(), std::back_inserter(hits));
    return hits;
}

std::size_t Judge::revision() const {
    std::size_t sum = 0;
    for (const Tally& tally : state_->tallies)
        sum += tally.revision();
    return sum;
}

std::set<std::string> Judge::hiders() const {
    std::set<std::string> ids;
    for (const Tally& tally : state_->tallies)
        ids.merge(tally.hiders());
    return ids;
}

HostTrail& Judge::host() {
    return state_->host;
}

void Judge::programLoaded(const engine::Program& program) {
    state_->tallies.back().startLaunch();
    if (state_->current && &state_->current->vocabulary.program() == &program)
        state_->current->sites.clear();
    else
        state_->current = std::make_unique<JudgedProgram>(state_->tallies.back().config(),
                                                          Vocabulary(program, state_->dpu, state_->displayPath),
                                                          state_->gated, state_->nextDocket);
    state_->nextDocket = nullptr;
}

void Judge::launchStarted() {
    state_->tallies.back().startLaunch();
}

void Judge::judge(const engine::Event& event, const Scene& scene) {
    State& state = *state_;
    if (!state.current || (state.current->docket->events() & eventSet(event.kind)) == 0)
        return;
    SiteRecord& site = state.recordOf(event.site, scene);
    if ((site.sifted & eventSet(event.kind)) == 0)
        state.sift(site, event.kind);
    const Facts facts{event, scene, state.current->vocabulary, site.facts, &state.host};
    state.matching.clear();
    for (const Check* check : site.checks)
        if (matches(*check->trigger, facts))
            state.matching.push_back(check);
    if (!state.matching.empty())
        state.tallies.back().add(state.matching, facts, site);
}

void Judge::deliver(const engine::Event& event, const engine::Inspector& inspector) {
    struct Replay final : Scene {
        explicit Replay(const engine::Inspector& replay) : of(replay) {}
        std::vector<dpu::Pc> callStack(engine::Site site) const override { return of.callStack(site); }
        bool holds(int tasklet, std::string_view mutex) const override { return of.holds(tasklet, mutex); }
        std::vector<engine::VariableValue> variables(int tasklet, dpu::Pc pc) const override {
            return of.variables(tasklet, pc);
        }
        std::vector<engine::HistoryLine> history(int tasklet) const override { return of.history(tasklet); }
        std::uint32_t launch() const override { return of.launch(); }
        std::uint64_t record() const override { return of.record(); }
        std::uint64_t executeIndex() const override { return of.executeIndex(); }

        const engine::Inspector& of;
    };
    judge(event, Replay(inspector));
}

bool Judge::wantsAccessesAt(dpu::Pc pc, bool write, std::uint32_t size) {
    return !state_->gated || state_->current->gate().wantsAccessesAt(pc, write, size);
}

bool Judge::wantsAccessesTo(engine::Object::Kind kind, const engine::Global* global) {
    return !state_->gated || state_->current->gate().wantsAccessesTo(kind, global);
}

bool Judge::wantsOrdinary(engine::EventKind kind) {
    return !state_->gated || state_->current->gate().wantsOrdinary(kind);
}

bool Judge::wantsOrdinaryStack(int tasklet, std::uint32_t capacity) {
    return !state_->gated || state_->current->gate().wantsOrdinaryStack(tasklet, capacity);
}

} // namespace dpucheck::rules
