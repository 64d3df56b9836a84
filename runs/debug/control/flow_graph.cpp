#include "debug/control/flow_graph.h"

#include "debug/values/flow.h"

namespace dpucheck::debug {

FlowGraph::FlowGraph(const engine::Program& program, dpu::Pc start, dpu::Pc end)
    : start_(start), after_(end - start), before_(end - start) {
    const auto link = [&](dpu::Pc from, dpu::Pc to) {
        after_[from - start].push_back(to);
        before_[to - start].push_back(from);
    };
    std::vector<dpu::Pc> tableJumps;
    for (dpu::Pc pc = start; pc < end; ++pc) {
        const dpu::Instruction instruction = dpu::decode(program.code[pc].word);
        const std::vector<dpu::Pc> successors = successorsOf(instruction, pc);
        if (successors.empty() && instruction.left.reg != dpu::kReturnRegister)
            tableJumps.push_back(pc);
        for (const dpu::Pc next : successors)
            if (next >= start && next < end)
                link(pc, next);
    }
    // Only a table leads to what nothing else does.
    for (dpu::Pc pc = start + 1; pc < end; ++pc)
        if (before_[pc - start].empty())
            for (const dpu::Pc jump : tableJumps)
                link(jump, pc);
    findLoops();
}

void FlowGraph::findLoops() {
    enum class Visit : std::uint8_t { NotYet, OnPath, Done };
    std::vector<Visit> visits(after_.size());
    for (std::vector<std::pair<dpu::Pc, std::size_t>> path{{start_, 0}}; !path.empty();) {
        auto& [pc, taken] = path.back();
        visits[pc - start_] = taken < after(pc).size() ? Visit::OnPath : Visit::Done;
        if (taken == after(pc).size())
            path.pop_back();
        else if (const dpu::Pc next = after(pc)[taken++]; visits[next - start_] == Visit::OnPath)
            addLoop(next, pc);
        else if (visits[next - start_] == Visit::NotYet)
            path.emplace_back(next, 0);
    }
}

void FlowGraph::addLoop(dpu::Pc head, dpu::Pc latch) {
    Loop& loop = loops_.emplace_back(Loop{head, latch, {head}});
    for (std::vector<dpu::Pc> pending{latch}; !pending.empty();) {
        const dpu::Pc pc = pending.back();
        pending.pop_back();
        if (loop.body.insert(pc).second)
            std::ranges::copy(before_[pc - start_], std::back_inserter(pending));
    }
}

std::set<dpu::Pc> FlowGraph::firstFrom(std::vector<dpu::Pc> starts, const std::function<bool(dpu::Pc)>& wanted) const {
    std::set<dpu::Pc> found;
    for (std::vector<bool> seen(after_.size()); !starts.empty();) {
        const dpu::Pc pc = starts.back();
        starts.pop_back();
        if (seen[pc - start_])
            continue;
        seen[pc - start_] = true;
        if (wanted(pc))
            found.insert(pc);
        else
            std::ranges::copy(after(pc), std::back_inserter(starts));
    }
    return found;
}

} // namespace dpucheck::debug
