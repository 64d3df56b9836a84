#pragma once

#include "engine/basics.h"

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace dpucheck::engine {

struct Global;
struct HostStack;

/// A lock goes by its symbol, and without one by its atomic bit.
struct LockName {
    std::string symbol;
    std::optional<std::uint32_t> bit;

    /// Without the index, for one of an array or of a set of virtual mutexes.
    std::string_view family() const { return std::string_view(symbol).substr(0, symbol.find('[')); }
    auto operator<=>(const LockName&) const = default;
};

/// What one loaded program did on one DPU, over all its launches.
struct Usage {
    struct AtPc {
        std::uint64_t instructions = 0;
        /// Counted at the user's code, also when a runtime function does the DMA.
        std::uint64_t dmas = 0;
        std::uint64_t dmaBytes = 0;
        /// At a function's entry: how often it was called, and the most stack in use with its frame.
        std::uint64_t calls = 0;
        std::uint32_t stackPeak = 0;
    };
    struct OfTasklet {
        std::uint64_t instructions = 0;
        std::uint64_t dmas = 0;
        std::uint64_t dmaBytes = 0;
        std::uint32_t stackPeak = 0;
    };
    struct OfLock {
        std::uint64_t acquisitions = 0;
        std::uint64_t spins = 0; ///< Instructions spent on attempts that failed.
    };
    /// A stretch of MRAM, as the last copies and the DMAs since have left it.
    struct OfMram {
        Span span;
        const Global* variable = nullptr;
        std::shared_ptr<const HostStack> sent, fetched;
        std::uint64_t readBytes = 0, writtenBytes = 0;
        std::optional<Pc> writer; ///< The user's code that wrote the first of those.
    };

    std::vector<AtPc> code; ///< By pc.
    std::array<OfTasklet, kMaxTasklets> tasklets;
    std::map<LockName, OfLock> locks;
    std::uint32_t heapPeak = 0;
    std::uint32_t wramBytes = 0;
    std::uint32_t launches = 0;
};

} // namespace dpucheck::engine
