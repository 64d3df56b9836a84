#pragma once

#include "adapters/source/program_sources.h"
#include "engine/usage.h"
#include "rules/findings/profile.h"

namespace dpucheck::check {

/// Knows which instructions stand for each of the user's lines and calls.
class LineCounter {
public:
    LineCounter(const engine::Program& program, const adapters::ProgramSources& sources);

    /// How often each of the user's lines and functions ran, by file. Empty without debug information.
    std::map<std::string, rules::Profile::OfFile> count(const engine::Usage& usage) const;

private:
    /// A function, or one call that was inlined into it.
    struct Body {
        bool isInlined = false;
        std::vector<dpu::Pc> code;
    };
    /// It has run as often as the one of these that ran most.
    struct Line {
        std::vector<dpu::Pc> code;
        std::vector<const Body*> calls;
    };
    struct File {
        std::string name;
        rules::Profile::OfFile source;
        std::map<std::uint32_t, Line> lines;
        std::map<std::pair<std::uint32_t, std::string>, std::vector<const Body*>> entries;
    };
    /// Outermost first: each function, with the line and column of its call.
    using InlinePath = std::vector<std::tuple<std::string_view, std::uint32_t, std::uint32_t>>;

    void addInstruction(const engine::Slot& slot, dpu::Pc pc);
    /// Null if it is none of the user's.
    Line* lineOf(const engine::Scope& scope);
    std::uint64_t passes(const engine::Usage& usage, dpu::Pc pc) const;
    std::uint64_t calls(const engine::Usage& usage, const Body& body) const;

    std::vector<bool> spins_; ///< By pc: it repeats itself until it has a lock.
    std::map<std::pair<dpu::Pc, InlinePath>, Body> bodies_;
    std::map<std::uint32_t, File> files_; ///< By index in Program::files.
};

} // namespace dpucheck::check
