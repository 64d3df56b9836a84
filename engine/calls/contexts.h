#pragma once

#include "engine/code/code.h"

#include <unordered_map>

namespace dpucheck::engine {

/// The tree of the call chains seen so far, which lets one Site stand for a whole stack trace.
/// Recursion is folded onto its first round, so the tree is bounded by the program and not by the run.
class Contexts {
public:
    /// `code` must outlive it and its copies.
    void load(const Code& code);

    /// The context of the callee of the call at `site`.
    std::uint32_t enter(Site site) {
        Recent& recent = recent_[pcOf(site)];
        if (recent.call != site)
            recent = {site, lookUp(site)};
        return recent.context;
    }

    /// Of the functions that are running at `site`, all the way up.
    Roles rolesAt(Site site) const { return nodes_[contextOf(site)].roles | code_->at(pcOf(site)).roles; }
    /// kNoSite for start-up code.
    Site callerOf(Site site) const { return nodes_[contextOf(site)].call; }
    Pc userPc(Site site) const;
    std::size_t footprint() const { return nodes_.size() * (sizeof(Node) + kBytesOfEntry); }

private:
    struct Node {
        Site call = kNoSite;
        Roles roles = 0;
    };
    struct Recent {
        Site call = kNoSite;
        std::uint32_t context = 0;
    };

    std::uint32_t lookUp(Site site);

    const Code* code_ = nullptr;
    std::vector<Node> nodes_{1};
    std::unordered_map<Site, std::uint32_t> callees_;
    std::vector<Recent> recent_; ///< By the pc of the call.
};

} // namespace dpucheck::engine
