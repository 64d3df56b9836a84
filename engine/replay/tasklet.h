#pragma once

#include "engine/code/code.h"
#include "engine/ordering/clock.h"
#include "engine/usage.h"

namespace dpucheck::engine {

/// An entry of the shadow call stack.
struct CallFrame {
    Site call;
    Site entry;
    Address base; ///< r22 on entry.
    std::uint32_t size;
    std::uint32_t firstObject; ///< In Tasklet::frameObjects.
    Roles allocatorRole;       ///< What the heap must hear of when it returns.
    std::array<std::uint32_t, 2> arguments;
};

/// A DMA from MRAM whose bytes may yet be relied on. See fetches.h.
struct Fetch {
    struct Conflict {
        Address begin, end; ///< In MRAM.
        Stamp write;
    };

    Address wram, mram;
    std::uint32_t size;
    Stamp stamp;
    std::vector<Conflict> conflicts;
};

/// The lock or run bit that an operand names.
constexpr unsigned foldedBit(std::uint32_t operand) {
    return (operand ^ operand >> 8) & 255;
}

struct Tasklet {
    // Bits of `flags`, where a record has them.
    static constexpr std::uint32_t kCarry = 1 << 7, kZero = 1 << 8;

    std::array<Value, kNoRegister + 1> registers;
    std::uint32_t pc = kParked;
    std::uint32_t flags = 0;
    std::uint32_t undefinedFlags = 0;
    std::uint32_t bit = 0; ///< 1 << id.
    Site context = 0;      ///< The site of pc 0 in the current context.
    Epoch epoch = 0;
    Stamp* reads = nullptr;
    std::uint64_t instructions = 0;
    std::uint64_t* spins = nullptr; ///< While it spins: the counter of the lock.
    Clock clock;

    int id = 0;
    Program::Stack stack;
    OriginId flagsOrigin = 0;
    Pc parkedPc = 0;
    Site waitSite = kNoSite;      ///< Where it stopped, or spins.
    Site overflow = kNoSite;      ///< The entry of the frame that crossed the end of its stack.
    OriginId helperInput = 0;     ///< An undefined value steered the arithmetic helper that it is in.
    std::array<Value, 4> factors; ///< r0 to r3 on entry to a multiplication helper.
    bool ranMain = false;
    bool watchStack = false;
    std::vector<CallFrame> frames;
    std::vector<std::pair<Pc, Tag>> frameObjects; ///< By the instruction that took the address.
    std::vector<Fetch> fetches;
    Usage::OfTasklet usage; ///< In this launch. `instructions` is the count at its start.

    Site site(Pc at) const { return context + at; }
    Span stackSpan() const { return {Space::Wram, stack.base, std::int64_t{stack.base} + stack.size}; }
    Pc nextPc() const { return pc == kParked ? parkedPc : pc; }
    void setNextPc(Pc next) {
        if (pc == kParked)
            parkedPc = next;
        else
            pc = next;
    }
    void park() {
        parkedPc = nextPc();
        pc = kParked;
    }
    std::uint32_t valueOf(const Instruction::Source& source) const {
        return registers[source.reg].bits | source.immediate;
    }
    /// Of a load or store.
    Address addressOf(const Instruction& access) const {
        return ((valueOf(access.left) & (access.safePointer ? 0xffff : ~0U)) + access.offset) & 0xffffff;
    }
    /// The tasklet that a `boot` or `resume` names.
    unsigned targetOf(const Instruction& instruction) const {
        return foldedBit(valueOf(instruction.left) + valueOf(instruction.right)) % 64;
    }
};

/// Adds what the tasklet has done in the current launch.
inline void addLaunch(Usage::OfTasklet& total, const Tasklet& tasklet) {
    total.instructions += tasklet.instructions - tasklet.usage.instructions;
    total.dmas += tasklet.usage.dmas;
    total.dmaBytes += tasklet.usage.dmaBytes;
    total.stackPeak = std::max(total.stackPeak, tasklet.usage.stackPeak);
}

} // namespace dpucheck::engine
