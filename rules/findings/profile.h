#pragma once

#include "rules/findings/run_time.h"

#include <map>
#include <memory>

namespace dpucheck::rules {

/// What the programs did, over all launches and DPUs. Counts are sums; peaks are the greatest of any DPU.
struct Profile {
    struct Work {
        std::uint64_t instructions = 0;
        std::uint64_t dmas = 0;
        std::uint64_t dmaBytes = 0;
        std::uint32_t stackPeak = 0;

        void add(const Work& other);
    };
    struct FunctionName {
        std::string file; ///< As in a Location; empty for the runtime, and without debug information.
        std::uint32_t line = 0;
        std::string name;

        auto operator<=>(const FunctionName&) const = default;
    };
    /// The work is the function's own, not that of its callees. An inlined function has its work, but no calls and
    /// no frame. The DMAs of the runtime count for the user's function that asked for them.
    struct OfFunction : Work {
        std::uint64_t calls = 0;
    };
    struct OfTasklet : Work {
        std::uint32_t stackSize = 0;
    };
    struct OfLock {
        std::uint64_t acquisitions = 0;
        std::uint64_t spins = 0; ///< Instructions spent on attempts that failed.
    };
    /// In bytes.
    struct WramBudget {
        std::uint32_t size = 0;
        std::uint32_t data = 0; ///< All below the heap but the stacks.
        std::uint32_t stacks = 0;
        std::uint32_t heapPeak = 0;

        std::uint32_t free() const;
    };
    /// A stretch of one DPU's MRAM. A place is as in "host.c:12", and empty if nothing was done.
    struct OfMram {
        std::string variable; ///< Empty for the MRAM heap.
        std::uint32_t offset = 0, size = 0;
        std::string sentAt, writtenAt, fetchedAt;
        std::uint32_t readBytes = 0, writtenBytes = 0;
    };
    struct OfProgram {
        std::uint64_t launches = 0;
        WramBudget wram;
        std::map<std::uint32_t, OfTasklet> tasklets; ///< Those that have a stack, or ran.
        std::map<std::string, OfLock> locks;         ///< Those that were asked for.
        std::string mramDpu;                         ///< The first DPU, of which alone there is a map.
        std::vector<OfMram> mram;

        void add(const OfProgram& other);
    };
    /// How often the user's code in one source file ran.
    struct OfFile {
        std::map<std::uint32_t, std::uint64_t> lines; ///< Those that have code.
        /// By line and name. Inlined calls count too.
        std::map<std::pair<std::uint32_t, std::string>, std::uint64_t> entries;

        std::shared_ptr<const std::string> text; ///< As in a Location.
        bool isMisplaced = false;                ///< As in a Finding.

        void add(const OfFile& other);
        std::uint64_t linesRun() const;
    };
    struct LineShare {
        std::uint64_t run = 0;
        std::uint64_t total = 0;
    };

    /// Every function of the user's that has code, and those of the runtime that ran.
    std::map<FunctionName, OfFunction> functions;
    std::map<std::string, OfProgram> programs; ///< Those that were launched, by path.
    std::map<std::string, OfFile> files;       ///< Named as in a Location.
    RunTime time;                              ///< Empty unless the run has kept the clock.

    bool empty() const { return programs.empty(); }
    LineShare lineShare() const;
    void absorb(const Profile& other);
};

} // namespace dpucheck::rules
