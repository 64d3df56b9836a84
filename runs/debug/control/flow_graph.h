#pragma once

#include "engine/program/program.h"

#include <functional>
#include <map>
#include <set>

namespace dpucheck::debug {

/// The ways through the code of one function, from `start` on.
class FlowGraph {
public:
    struct Loop {
        dpu::Pc head = 0, latch = 0;
        std::set<dpu::Pc> body;
    };

    FlowGraph(const engine::Program& program, dpu::Pc start, dpu::Pc end);

    const std::vector<dpu::Pc>& after(dpu::Pc pc) const { return after_[pc - start_]; }
    /// One for each edge that leads back.
    const std::vector<Loop>& loops() const { return loops_; }
    /// The first instructions that are `wanted` on the ways from `starts`, which count themselves.
    std::set<dpu::Pc> firstFrom(std::vector<dpu::Pc> starts, const std::function<bool(dpu::Pc)>& wanted) const;

private:
    void findLoops();
    void addLoop(dpu::Pc head, dpu::Pc latch);

    dpu::Pc start_;
    std::vector<std::vector<dpu::Pc>> after_, before_;
    std::vector<Loop> loops_;
};

} // namespace dpucheck::debug
