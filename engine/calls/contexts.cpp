#include "engine/calls/contexts.h"

namespace dpucheck::engine {

void Contexts::load(const Code& code) {
    code_ = &code;
    nodes_.assign(1, {});
    callees_.clear();
    recent_.assign(code.size(), {});
}

std::uint32_t Contexts::lookUp(Site site) {
    constexpr std::size_t kMostContexts = kNoSite / kIramSlots;
    if (const auto known = callees_.find(site); known != callees_.end())
        return known->second;
    for (Site outer = site; callerOf(outer) != kNoSite; outer = callerOf(outer))
        if (pcOf(callerOf(outer)) == pcOf(site))
            return callees_[site] = contextOf(outer);
    if (nodes_.size() == kMostContexts)
        return contextOf(site);
    nodes_.push_back({site, rolesAt(site)});
    return callees_[site] = nodes_.size() - 1;
}

Pc Contexts::userPc(Site site) const {
    for (Site outer = site; outer != kNoSite; outer = callerOf(outer))
        if (code_->at(pcOf(outer)).isUsers)
            return pcOf(outer);
    return pcOf(site);
}

} // namespace dpucheck::engine
