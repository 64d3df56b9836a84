#pragma once

#include "debug/control/flow_graph.h"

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

    /// What begins as a tasklet comes to an instruction. That depends on where it comes from: the head of a loop begins
    /// its line only on the way in.
    struct Arrival {
        int line = kMidLine; ///< The outermost level at which a line begins.
        int call = kMidLine; ///< The outermost level whose function is entered.

        bool operator==(const Arrival&) const = default;
    };
    /// Where the first line of a function comes from.
    static constexpr dpu::Pc kCaller = dpu::kIramSlots;

    explicit LineMap(const engine::Program& program);

    int levelsAt(dpu::Pc pc) const { return pc < slots_.size() ? static_cast<int>(slots_[pc].levels.size()) : 0; }
    /// Whether it is the user's, and its line can be believed. Nothing begins at any other.
    bool isOnLine(dpu::Pc pc) const { return pc < slots_.size() && slots_[pc].isOnLine; }
    /// `from` is the last instruction of the same call that was on a line.
    Arrival arrival(dpu::Pc from, dpu::Pc to) const;
    /// Nothing if the ways there differ.
    std::optional<Arrival> certainArrivalAt(dpu::Pc pc) const;
    /// Moves `line` on to the first that has code, if that is near.
    std::vector<Spot> spotsOfLine(const std::vector<std::uint32_t>& files, std::uint32_t& line) const;
    /// After its prologue, and wherever it was inlined.
    std::vector<Spot> spotsOfFunction(std::string_view name) const;
    const engine::Scope& scopeAt(Spot spot) const { return *slots_[spot.pc].levels[spot.level]; }

private:
    struct Slot {
        std::vector<const engine::Scope*> levels;
        bool isOnLine = false, isReached = false, isCertain = true;
        Arrival most;               ///< Over all the ways there.
        std::set<int> resumedCalls; ///< The levels whose call has always begun before.
    };

    /// Whether both are in one inlined call at that level.
    bool sharesCall(dpu::Pc one, dpu::Pc other, int level) const;
    void follow(const engine::Program& program, const engine::Function& function);
    void dropHoistedConstants(const engine::Program& program, engine::PcRange code);
    void dropStrays(const engine::Program& program, const FlowGraph& graph, engine::PcRange code);
    void markResumptions(const engine::Program& program, const FlowGraph& graph, engine::PcRange code, Spot call);
    void noteWay(dpu::Pc from, dpu::Pc to);

    std::vector<Slot> slots_;
};

} // namespace dpucheck::debug
