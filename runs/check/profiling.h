#pragma once

#include "check/executable.h"
#include "check/line_counts.h"
#include "engine/code/runtime_symbols.h"
#include "engine/machine.h"

namespace dpucheck::check {

/// Puts what the engine counted by instruction under the names of the source. One serves all DPUs. Thread-safe.
class Profiler {
public:
    /// By lock.
    using Spins = std::map<std::uint32_t, std::uint64_t>;

    /// `executable` must outlive it.
    explicit Profiler(const Executable& executable);

    /// With the executable's own profiler, which is made only for one that was launched.
    static rules::Profile profileOf(const Executable& executable, const engine::Machine& machine,
                                    const std::string& dpu, const Spins& skippedSpins);

private:
    struct Function {
        std::vector<dpu::Pc> code; ///< Its own.
        std::vector<dpu::Pc> entries;
        bool isUsers = false; ///< So it is listed even if it never ran.
    };

    rules::Profile profileOf(const engine::Usage& usage, std::span<const engine::Usage::OfMram> mram,
                             const std::string& dpu) const;
    void addFunctions(rules::Profile& profile, const engine::Usage& usage) const;
    void addSpins(engine::Usage& usage, const Spins& spins) const;
    std::string nameOf(const engine::HostLine& line) const;

    const Executable& executable_;
    std::string name_;
    engine::RuntimeSymbols symbols_;
    LineCounter lines_;
    std::map<rules::Profile::FunctionName, Function> functions_;
    mutable std::mutex mutex_;
    mutable std::map<engine::HostLine, std::string> hostLines_;
};

} // namespace dpucheck::check
