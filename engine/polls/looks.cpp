#include "engine/polls/looks.h"

#include "engine/state/machine_state.h"

namespace dpucheck::engine {
namespace {

/// Every small fetch is a candidate, and a loop that waits is short.
constexpr unsigned kVolatileBudget = 6000, kCandidateBudget = 400;
constexpr std::size_t kMostGlanced = kWramBytes;

std::uint64_t placeOfSite(const MachineState& state, Site site) {
    std::uint64_t hash = 0;
    const auto mix = [&](std::uint64_t value) { hash = (hash ^ hash >> 29 ^ value) * 0x9e3779b97f4a7c15; };
    for (; site != kNoSite; site = state.contexts.callerOf(site))
        for (const Scope& scope : state.program().code[pcOf(site)].scopes)
            mix(scope.at.line == 0
                    ? pcOf(site)
                    : std::uint64_t{scope.at.file} << 48 | std::uint64_t{scope.at.line} << 16 | scope.at.column);
    return hash;
}

/// Whether a read that nothing declares volatile behaves as if it were.
bool actsVolatile(const Prospect& prospect, Volatility volatility, std::optional<Move> fetch) {
    if (!prospect.isTested || !prospect.comesBack)
        return false;
    if (!fetch)
        return volatility == Volatility::Unknown || (volatility == Volatility::Fenced && prospect.mayIdle);
    // No DMA is ever optimised away, so a program has no reason to say which of them are of flags.
    return fetch->size == 8 ? prospect.mayIdle || prospect.meetsConstant : prospect.mayIdle && prospect.meetsConstant;
}

} // namespace

void Looks::load(std::size_t slots) {
    *this = {};
    data_.assign(slots, kNoSite);
}

const Look& Looks::at(const MachineState& state, const Tasklet& tasklet, Pc pc, bool isDeclared) {
    const Site site = tasklet.site(pc);
    const auto [entry, isNew] = looks_.try_emplace(site);
    Look& look = entry->second;
    const Volatility volatility = state.code->evidenceAt(pc).volatility;
    isDeclared |= volatility == Volatility::Declared;
    if (isNew || (isDeclared && !look.isVolatile)) {
        const Instruction& read = state.code->at(pc).instruction;
        const auto fetch = read.opcode == Opcode::ReadMram ? std::optional(tasklet.moveOf(read)) : std::nullopt;
        look.prospect = foresee(state, tasklet, pc, isDeclared ? kVolatileBudget : kCandidateBudget);
        look.isVolatile = isDeclared || actsVolatile(look.prospect, volatility, fetch);
        look.place = placeOfSite(state, site);
        if (look.isVolatile && look.prospect.isTested)
            look.kind = look.prospect.mayComeBack || look.prospect.isConfirmed ? Look::Kind::Poll : Look::Kind::Glance;
    }
    data_[pc] = look.kind == Look::Kind::Data ? site : kNoSite;
    return look;
}

const Look* Looks::find(Site site) const {
    const auto found = looks_.find(site);
    return found != looks_.end() ? &found->second : nullptr;
}

void Looks::noteGlance(const Tasklet& tasklet, const Look& look, const Span& bytes) {
    Glances& glances = glances_[{look.place, tasklet.id}];
    if (glances.seen.size() < kMostGlanced)
        glances.seen.try_emplace(bytes.begin, bytes);
    const std::uint64_t before = std::exchange(glances.lastAt, tasklet.instructions);
    if (before == tasklet.instructions) // A further word of the same read.
        return;
    const int direction = bytes.begin > glances.last ? 1 : bytes.begin < glances.last ? -1 : 0;
    const bool goesOn = before != 0 && glances.barriers == barriers_[tasklet.id];
    glances.movesOn |= goesOn && direction != 0;
    glances.turnsBack |= goesOn && (direction == 0 || direction == -glances.direction);
    glances.direction = goesOn ? direction : 0;
    glances.last = bytes.begin;
    glances.barriers = barriers_[tasklet.id];
}

std::vector<Span> Looks::takePolled() {
    std::vector<Span> polled;
    for (const auto& [key, glances] : std::exchange(glances_, {}))
        if (glances.turnsBack || !glances.movesOn)
            for (const auto& [address, bytes] : glances.seen)
                polled.push_back(bytes);
    return polled;
}

} // namespace dpucheck::engine
