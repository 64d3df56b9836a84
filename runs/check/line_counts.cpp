#include "check/line_counts.h"

#include "dpu/isa/instruction.h"

#include <algorithm>

namespace dpucheck::check {

LineCounter::LineCounter(const engine::Program& program, const adapters::ProgramSources& sources) {
    for (std::size_t pc = 0; pc < program.code.size(); ++pc) {
        const dpu::Instruction instruction = dpu::decode(program.code[pc].word);
        spins_.push_back(instruction.opcode == dpu::Opcode::Acquire && instruction.target == pc &&
                         pc + 1 < program.code.size());
        addInstruction(program.code[pc], pc);
    }
    for (auto& [index, file] : files_) {
        file.name = sources.displayPath(index);
        file.source = sources.profileOf(index);
    }
}

LineCounter::Line* LineCounter::lineOf(const engine::Scope& scope) {
    return scope.runtime || scope.at.line == 0 ? nullptr : &files_[scope.at.file].lines[scope.at.line];
}

void LineCounter::addInstruction(const engine::Slot& slot, dpu::Pc pc) {
    if (slot.scopes.empty() || slot.function == nullptr)
        return;
    // A row with no column is the compiler's guess, and may name a line that did not run.
    if (slot.scopes.front().at.column != 0 || slot.function->code.begin == pc)
        if (Line* line = lineOf(slot.scopes.front()))
            line->code.push_back(pc);

    InlinePath path;
    const engine::Scope* caller = nullptr;
    for (std::size_t level = slot.scopes.size(); level-- > 0; caller = &slot.scopes[level]) {
        const engine::Scope& scope = slot.scopes[level];
        const engine::SourcePoint site = caller != nullptr ? caller->at : engine::SourcePoint{};
        path.emplace_back(scope.function, site.line, site.column);
        Body& body = bodies_[{slot.function->code.begin, path}];
        body.code.push_back(pc);
        if (body.code.size() > 1)
            continue;
        body.isInlined = caller != nullptr;
        if (Line* line = caller != nullptr ? lineOf(*caller) : nullptr)
            line->calls.push_back(&body);
        if (!scope.runtime && scope.declared.line != 0)
            files_[scope.declared.file].entries[{scope.declared.line, std::string(scope.function)}].push_back(&body);
    }
}

/// The failed attempts to take a lock are not passes through its line.
std::uint64_t LineCounter::passes(const engine::Usage& usage, dpu::Pc pc) const {
    const std::uint64_t count = usage.code[pc].instructions;
    return spins_[pc] ? std::min(count, std::max<std::uint64_t>(usage.code[pc + 1].instructions, 1)) : count;
}

std::uint64_t LineCounter::calls(const engine::Usage& usage, const Body& body) const {
    const std::uint64_t count = body.isInlined ? passes(usage, body.code.front()) : usage.code[body.code.front()].calls;
    // The optimiser can lead some paths past its first instruction.
    const auto ran = [&](dpu::Pc pc) { return usage.code[pc].instructions != 0; };
    return count == 0 && std::ranges::any_of(body.code, ran) ? 1 : count;
}

std::map<std::string, rules::Profile::OfFile> LineCounter::count(const engine::Usage& usage) const {
    std::map<std::string, rules::Profile::OfFile> counts;
    for (const auto& [index, file] : files_) {
        rules::Profile::OfFile& sum = counts[file.name];
        sum.add(file.source);
        for (const auto& [number, line] : file.lines) {
            std::uint64_t most = 0;
            for (const dpu::Pc pc : line.code)
                most = std::max(most, passes(usage, pc));
            for (const Body* body : line.calls)
                most = std::max(most, calls(usage, *body));
            sum.lines.try_emplace(sum.lines.end(), number)->second += most;
        }
        for (const auto& [function, bodies] : file.entries)
            for (const Body* body : bodies)
                sum.entries[function] += calls(usage, *body);
    }
    return counts;
}

} // namespace dpucheck::check
