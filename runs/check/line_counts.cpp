#include "check/line_counts.h"

#include "dpu/isa/instruction.h"

#include <algorithm>

namespace dpucheck::check {
namespace {

class LineCounter {
public:
    LineCounter(const engine::Program& program, const engine::Usage& usage) : code_(program.code), usage_(usage) {
        for (std::size_t pc = 0; pc < code_.size(); ++pc)
            addInstruction(pc);
        for (const auto& [path, call] : calls_) {
            const std::uint64_t count = std::max<std::uint64_t>(call.count, call.ran ? 1 : 0);
            if (call.caller != nullptr)
                raiseLine(*call.caller, count);
            if (const engine::Scope& callee = *call.callee; !callee.runtime && callee.declared.line != 0)
                files_[callee.declared.file].entries[{callee.declared.line, std::string(callee.function)}] += count;
        }
    }

    /// By index in Program::files.
    const std::map<std::uint32_t, rules::Profile::OfFile>& files() const { return files_; }

private:
    /// A function, or one call that was inlined into it.
    struct Body {
        const engine::Scope* caller = nullptr;
        const engine::Scope* callee = nullptr;
        std::uint64_t count = 0;
        bool ran = false; ///< The optimiser can lead some paths past its first instruction.
    };
    /// Outermost first: each function, with the line and column of its call.
    using InlinePath = std::vector<std::tuple<std::string_view, std::uint32_t, std::uint32_t>>;

    /// The failed attempts to take a lock are not passes through its line.
    std::uint64_t passes(dpu::Pc pc) const {
        const std::uint64_t count = usage_.code[pc].instructions;
        const dpu::Instruction instruction = dpu::decode(code_[pc].word);
        if (instruction.opcode != dpu::Opcode::Acquire || instruction.target != pc || pc + 1U >= code_.size())
            return count;
        return std::min(count, std::max<std::uint64_t>(usage_.code[pc + 1].instructions, 1));
    }

    void raiseLine(const engine::Scope& scope, std::uint64_t count) {
        if (scope.runtime || scope.at.line == 0)
            return;
        std::uint64_t& most = files_[scope.at.file].lines[scope.at.line];
        most = std::max(most, count);
    }

    void addInstruction(dpu::Pc pc) {
        const engine::Slot& slot = code_[pc];
        if (slot.scopes.empty() || slot.function == nullptr)
            return;
        const std::uint64_t count = passes(pc);
        // A row with no column is the compiler's guess, and may name a line that did not run.
        if (slot.scopes.front().at.column != 0 || slot.function->code.begin == pc)
            raiseLine(slot.scopes.front(), count);

        InlinePath path;
        const engine::Scope* caller = nullptr;
        for (std::size_t level = slot.scopes.size(); level-- > 0;) {
            const engine::Scope& scope = slot.scopes[level];
            const engine::SourcePoint site = caller != nullptr ? caller->at : engine::SourcePoint{};
            path.emplace_back(scope.function, site.line, site.column);
            const Body first{caller, &scope, caller != nullptr ? count : usage_.code[pc].calls};
            calls_.try_emplace({slot.function->code.begin, path}, first).first->second.ran |= count != 0;
            caller = &scope;
        }
    }

    const std::vector<engine::Slot>& code_;
    const engine::Usage& usage_;
    std::map<std::pair<dpu::Pc, InlinePath>, Body> calls_;
    std::map<std::uint32_t, rules::Profile::OfFile> files_;
};

} // namespace

std::map<std::string, rules::Profile::OfFile> countLines(const Executable& executable, const engine::Usage& usage) {
    const LineCounter counter(*executable.program, usage);
    std::map<std::string, rules::Profile::OfFile> files;
    for (const auto& [index, file] : counter.files()) {
        rules::Profile::OfFile& sum = files[executable.sources.displayPath(index)];
        sum.add(file);
        sum.add(executable.sources.profileOf(index));
    }
    return files;
}

} // namespace dpucheck::check
