#pragma once

#include "engine/state/tasklet.h"

#include <map>
#include <set>

namespace dpucheck::engine {

/// Follows the values that were read in the middle of another tasklet's update. The reader may do anything with one
/// until it has checked the version again. After that it must drop it: to branch on it or put it anywhere but on its
/// own stack is to keep it.
class TornReads {
public:
    /// The load that the tasklet is making is torn.
    void noteLoad(const Tasklet& tasklet, Site site, const Instruction& load);
    /// So are the bytes that its fetch brings to `buffer`.
    void noteFetch(const Tasklet& tasklet, Site site, const Span& buffer);
    /// The tasklet reads the version. Its next branch is taken for the check.
    void noteVersion(const Tasklet& tasklet);

    bool isFollowing() const { return following_ != 0; }
    /// Call while it is following, before the instruction takes effect.
    void observe(const Tasklet& tasklet, const Instruction& instruction);
    bool isKept(Site read) const { return kept_.contains(read); }

private:
    enum class Stage : std::uint8_t { Unchecked, Checking, Checked };
    struct Torn {
        Site read = kNoSite;
        Stage stage = Stage::Unchecked;
    };
    /// A WRAM word by its address, or a register by its number above those.
    using Holder = std::uint32_t;
    struct Own {
        std::map<Holder, Torn> holders;
        std::uint64_t until = 0; ///< By the tasklet's count of instructions.
    };

    void add(const Tasklet& tasklet, Holder holder, Site read);
    void keep(const Torn& torn);
    void observeDma(Own& own, const Move& move);

    std::array<Own, kMaxTasklets> tasklets_;
    std::uint32_t following_ = 0;
    std::set<Site> kept_;
};

} // namespace dpucheck::engine
