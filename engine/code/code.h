#pragma once

// A program's instructions, decoded once into what the replay loop needs.

#include "dpu/isa/instruction.h"
#include "engine/code/runtime_symbols.h"
#include "engine/pointers/objects.h"
#include "engine/program/evidence.h"

#include <vector>

namespace dpucheck::engine {

class Observer;

/// The pc of a tasklet that should not be running. Its op deals with the record that says it is.
constexpr Pc kParked = kIramSlots;

/// Aligned no further than malloc does it, which could not reuse the room of one program for the next otherwise.
struct alignas(16) Op {
    /// The first three are nine instructions in ten, and are tested for first.
    enum class Kind : std::uint8_t {
        Compute,
        Load,
        Store,
        ComputePair,
        Step,
        LoadPair,
        StorePair,
        FrameAddress,
        MoveStackPointer,
        Call,
        Return,
        Jump,
        Acquire,
        Release,
        Guarded, ///< A load or store that needs a closer look before the path of its `quickKind`.
        Other,   ///< Rare, or not to be taken by a quick path: see its Instruction.
        Foreign, ///< Not the program's: a breakpoint, or IRAM beyond the code.
        Parked,
    };

    /// Which quick path takes it within a slice, where a finer choice than by kind is well predicted.
    enum class Path : std::uint8_t {
        None,
        Untagged, ///< A computation for which tags do not matter.
        OfLeft,   ///< One that only keeps the tag of `left`.
        Offset,   ///< The same, whose `right` is a plain number.
        Sum,      ///< One that only keeps the better tag of two registers.
        Unary,    ///< Any other whose `right` is a plain number.
        Constant,
        Compute,
        Test, ///< A branch that has no result. From here up to Release they may branch.
        UnaryBranch,
        ComputeBranch,
        ComputePair,
        Step,
        Acquire,
        Release,
        LoadByte,
        LoadHalf,
        LoadWord,
        LoadPair,
        StoreByte,
        StoreHalf,
        StoreWord,
        StorePair,
        Guarded,
    };

    Kind kind = Kind::Foreign;
    Path path = Path::None;
    std::uint8_t left = kZeroRegister, right = kZeroRegister, destination = kNoRegister;
    std::uint8_t size = 0;
    std::array<Pc, 2> successors{}; ///< By the record's jump bit.
    Pc slot = 0;                    ///< Its pc, or beyond the code the size of that.
    std::uint32_t immediate = 0;    ///< The offset of an access or call, else the immediate of `right`.
    union {
        std::uint32_t stored = 0; ///< The immediate data of a store.
        struct {
            std::int8_t keepLeft, keepRight; ///< -1 if the result has that source's tag.
            std::uint8_t delicate;           ///< The top bits of the source tags that need more than that.
        };
    };
    Tag tag = 0; ///< Of the immediate.
    /// The offsets of the three registers in a register file, which saves a shift.
    std::uint16_t leftAt = 0, rightAt = 0, destinationAt = 0;

    /// Its result follows from registers, and it changes nothing else.
    bool onlyComputes() const { return path >= Path::Untagged && path <= Path::Step; }
};
static_assert(sizeof(Op) == 32);

/// What is known of a slot without running it.
struct SlotFacts {
    std::uint64_t word = 0; ///< As loaded.
    Instruction instruction;
    Roles roles = 0; ///< Of its function and of those inlined at it.
    bool isUsers = false;
    bool watched = false;         ///< The observer wants its ordinary accesses.
    bool takesDmaSize = false;    ///< It divides the very size that the source gave to a DMA by 8.
    std::uint8_t roundedBits = 0; ///< The low bits of that size which may be left over from a rounding.
    bool isOptimised = true;
    bool lacksSource = false;       ///< It has one, which is missing or edited.
    bool needsAbsentSource = false; ///< And whenever it runs, something goes unjudged for that.
    const AccessPath* access = nullptr;
    const CopyPaths* copy = nullptr;
    bool checksParts = false;      ///< Of `access`.
    bool addsMemberOffset = false; ///< Its constant is no address, but a member's offset from the base register.
    bool mayPoll = false;          ///< It is a load that the source may make volatile.
    bool mayLoadPointer = false;
    bool isInlinedCopy = false; ///< It is a load or store that stands for a `memcpy` or its like, all within WRAM.
    bool mayTakeMram = false;   ///< Its address may be one in MRAM, even where a tag has a WRAM variable for it.
    Op::Kind quickKind = Op::Kind::Other;

    // Of a function's entry:
    std::uint32_t ownAllocators = 0; ///< Those that it belongs to, a bit each.
    std::uint8_t sizeRegister = 0;
    Roles entryRoles = 0;
    std::uint32_t frameSize = 0;
    bool frameKnown = false;
    bool movesStackPointer = false;
    // Of a FrameAddress: the variable that it points into, if that is known.
    const Local* local = nullptr;
};

/// The ordinary events that the observer has asked for.
struct Wanted {
    bool stackAccess = false, heapAccess = false, dmaAccess = false, dma = false, call = false, lock = false,
         barrier = false;
    std::uint32_t stacks = 0; ///< The tasklets whose every frame is wanted, a bit each.
};

/// A loaded program, and all that is worked out from it. It never changes, so DPUs and states share it.
class Code {
public:
    Code(const Program& program, const SourceEvidence& evidence, std::span<const std::uint64_t> iram,
         std::span<const OwnAllocator> allocators, Observer& observer);

    /// Whether it was made of that program, and IRAM has the same words now.
    bool isOf(const Program& program, std::span<const std::uint64_t> iram) const;

    const Program& program() const { return program_; }
    const SlotEvidence& evidenceAt(Pc pc) const { return pc < evidence_.size() ? evidence_[pc] : unknown_; }
    const RuntimeSymbols& runtime() const { return runtime_; }
    const Wanted& wanted() const { return wanted_; }

    /// With the program's constants.
    const ObjectTable& initialObjects() const { return initialObjects_; }
    /// The words of the initial data that point at the start of a global, with their tags.
    const std::vector<std::pair<Address, Tag>>& initialPointers() const { return initialPointers_; }

    /// By pc, up to kParked.
    const std::vector<Op>& ops() const { return ops_; }
    const Op& op(Pc pc) const { return ops_[pc]; }
    const SlotFacts& at(Pc pc) const { return pc < facts_.size() ? facts_[pc] : outside_; }
    /// Whether the observer wants the ordinary accesses to the variable.
    bool watches(const Global& global) const { return watched_[&global - program_.globals.data()]; }
    std::size_t size() const { return facts_.size(); }

private:
    void ask(Observer& observer);
    void readFunctions(std::span<const OwnAllocator> allocators);
    void readSource(Pc pc);
    bool hasMramAccessAt(Pc pc) const;
    void guardAccess(Pc pc);
    void noteAbsentSources();

    const Program& program_;
    const SourceEvidence& evidence_;
    SlotEvidence unknown_;
    RuntimeSymbols runtime_;
    Wanted wanted_;
    std::vector<Op> ops_;
    std::vector<SlotFacts> facts_;
    SlotFacts outside_;
    ObjectTable initialObjects_;
    std::vector<std::pair<Address, Tag>> initialPointers_;
    std::vector<bool> watched_;
};

/// The variable of `function` that holds the byte at `offset` from r22 at `pc`.
const Local* localAt(const Function& function, std::int64_t offset, Pc pc);

} // namespace dpucheck::engine
