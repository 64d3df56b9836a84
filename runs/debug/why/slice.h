#pragma once

#include "debug/time/timeline.h"
#include "debug/values/datum.h"

namespace dpucheck::debug {

/// All that one line did, or one source gave, towards a value. The details are of the latest time.
struct Contribution {
    enum class Kind : std::uint8_t { Store, Compute, Fetch, WriteBack, Host, Initial, Undefined, HostFetch };

    Kind kind = Kind::Compute;
    const check::Executable* executable = nullptr;
    const engine::Scope* scope = nullptr; ///< Of code of the user's.
    dpu::Pc pc = 0;
    int tasklet = engine::kNoTasklet;
    std::uint64_t record = 0;
    dpu::Span used;          ///< The bytes that mattered, from the first to the last. Empty for `Compute`.
    dpu::Span read, written; ///< Of a DMA, all of it.
    std::uint64_t times = 0;
    std::set<int> tasklets;
    std::set<std::size_t> inputs;
};

struct Slice {
    std::vector<Contribution> contributions; ///< The latest first.
    std::set<std::size_t> roots;
};

/// So many bytes from one on; or a register.
struct Asked {
    Home first;
    std::uint32_t size = 1;
};

/// Follows the bytes, as they are at that record, back through data: not through addresses, nor the choice of a branch.
/// `tasklet` owns those in registers. Throws Error if it is stopped.
Slice sliceOf(Timeline& timeline, std::uint64_t record, std::span<const Asked> bytes, int tasklet,
              const std::stop_token& stop);

} // namespace dpucheck::debug
