#pragma once

#include "engine/program/program.h"

namespace dpucheck::debug {

/// Where the lines of the user's source begin in the code. An instruction is in as many lines as it has levels: 0 is
/// its function, and each further one a call that was inlined.
class LineMap {
public:
    static constexpr int kMidLine = 1 << 20;

    struct Spot {
        dpu::Pc pc = 0;
        int level = 0;
    };

    explicit LineMap(const engine::Program& program);

    int levelsAt(dpu::Pc pc) const { return pc < slots_.size() ? static_cast<int>(slots_[pc].levels.size()) : 0; }
    /// The outermost level at which a line begins there, or kMidLine.
    int beginningAt(dpu::Pc pc) const { return pc < slots_.size() ? slots_[pc].beginning : kMidLine; }
    /// Moves `line` on to the first that has code, if that is near.
    std::vector<Spot> spotsOfLine(const std::vector<std::uint32_t>& files, std::uint32_t& line) const;
    /// After its prologue, and wherever it was inlined.
    std::vector<Spot> spotsOfFunction(std::string_view name) const;
    const engine::Scope& scopeAt(Spot spot) const { return *slots_[spot.pc].levels[spot.level]; }

private:
    struct Slot {
        std::vector<const engine::Scope*> levels;
        int beginning = kMidLine;
        int entered = kMidLine; ///< The outermost level whose function is entered there.
    };

    void follow(const engine::Program& program, const engine::Function& function);
    void arrive(const Slot& from, Slot& to);

    std::vector<Slot> slots_;
};

} // namespace dpucheck::debug
