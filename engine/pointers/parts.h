#pragma once

#include "engine/inspect/scalars.h"
#include "engine/pointers/provenance.h"

#include <set>

namespace dpucheck::engine {

/// Holds an access against the row or member that the source names, or against the array that it gives a constant
/// index.
///
/// The part is found by working out the path, or else from the type of the variable in which the access lands.
/// Optimised code does not keep its variables up to date, so their values count only if they lead to the very address.
class Parts {
public:
    /// A DMA, a `memcpy` or their like, which may run over whole rows or members.
    struct Copy {
        bool writes = false;
        bool hasConstantSize = false;
    };

    /// Whether any access along the path could be found to stray.
    static bool isWorthChecking(const AccessPath& path, bool isCopy);

    void load(std::size_t slots);
    /// What a load or store has strayed from, if it has.
    std::optional<Referent> strayOf(const MachineState& state, const Tasklet& tasklet, Pc pc, const AccessPath& path,
                                    const Span& access, const Copy* copy = nullptr);
    /// Whether an earlier access has shown this one to be in its part.
    bool isKnownInside(Pc pc, int tasklet, Address address) const {
        const Safe& safe = safe_[firstSafe_[pc] + tasklet];
        return address - safe.begin < safe.size;
    }

private:
    struct Safe {
        Address begin = 0;
        std::uint32_t size = 0;
    };

    std::vector<std::uint32_t> firstSafe_; ///< By pc. The first kMaxTasklets stay empty.
    std::vector<Safe> safe_;
    std::set<Pc> misleading_; ///< Where the variables have once led to another address.
};

} // namespace dpucheck::engine
