#pragma once

#include "engine/calls/contexts.h"
#include "engine/state/tasklet.h"

namespace dpucheck::engine {

struct CallFrame {
    Site call;
    Site entry;
    Address base;         ///< r22 on entry.
    Address stackPointer; ///< r22 after the prologue, from which locals are counted.
    std::uint32_t size;
    std::uint32_t firstObject; ///< Among the tasklet's frame objects.
    Roles allocatorRole;       ///< What the heap must hear of when it returns.
    std::array<std::uint32_t, 3> arguments;
    Tag resized = 0;           ///< The block that `buddy_realloc` was given,
    bool hasFreed = false;     ///< and whether it has freed that.
    std::uint32_t written = 0; ///< The bytes that `mram_write_unaligned` has sent to MRAM.
};

/// The calls that each tasklet is in, and the objects in their frames.
class CallStacks {
public:
    void load() { stacks_ = {}; }
    void startLaunch(ObjectTable& objects, std::span<Tasklet> threads);
    void boot(ObjectTable& objects, Tasklet& tasklet);

    /// The tasklet has just jumped to `callee` from the call at `pc`.
    const CallFrame& push(Contexts& contexts, Tasklet& tasklet, Pc pc, const SlotFacts& callee, Roles allocatorRole);
    /// The objects of the frame die at `site`.
    void pop(ObjectTable& objects, Tasklet& tasklet, Site site);
    /// The entry of the new top frame, or of the earlier one that crossed the end of the stack.
    Site blameForTop(const Tasklet& tasklet);
    void noteSize(const Tasklet& tasklet, std::uint32_t size) { stacks_[tasklet.id].frames.back().arguments[0] = size; }
    /// `main` returns.
    void noteResult(const Tasklet& tasklet) { stacks_[tasklet.id].result = tasklet.registers[0].bits; }
    void noteResized(const Tasklet& tasklet, Tag block) { stacks_[tasklet.id].frames.back().resized = block; }
    /// The innermost call of a function with this role; null if there is none.
    CallFrame* innermost(const Code& code, const Tasklet& tasklet, Roles role);

    /// The object of the top frame whose address the instruction at `pc` has taken, or 0.
    Tag objectTakenAt(const Tasklet& tasklet, Pc pc) const;
    void addObject(const Tasklet& tasklet, Pc pc, Tag tag) { stacks_[tasklet.id].objects.emplace_back(pc, tag); }

    /// Outermost first.
    std::span<const CallFrame> of(const Tasklet& tasklet) const { return stacks_[tasklet.id].frames; }
    const CallFrame* top(const Tasklet& tasklet) const { return of(tasklet).empty() ? nullptr : &of(tasklet).back(); }
    /// In this launch.
    bool ranMain(const Tasklet& tasklet) const { return stacks_[tasklet.id].ranMain; }
    std::optional<std::int32_t> resultOf(const Tasklet& tasklet) const { return stacks_[tasklet.id].result; }

private:
    struct Stack {
        std::vector<CallFrame> frames;
        std::vector<std::pair<Pc, Tag>> objects; ///< By the instruction that took the address.
        Site blamed = kNoSite;
        bool ranMain = false;
        std::optional<std::int32_t> result;
    };

    std::array<Stack, kMaxTasklets> stacks_;
};

} // namespace dpucheck::engine
