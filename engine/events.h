#pragma once

// What a replay tells its observer. Events state facts; whether a fact is a bug is for the rules to say.

#include "engine/program/program.h"
#include "engine/usage.h"

#include <array>
#include <span>
#include <string>

namespace dpucheck::engine {

enum class EventKind : std::uint8_t {
    Access,
    Dma,
    Transfer,
    Call,
    Stack,
    Alloc,
    Free,
    Leak,
    Use,
    Lock,
    Race,
    Wait,
    Fault,
    TaskletEnd,
    LaunchEnd,
    Rerun,
    Overlap,
    Barrier,
    LockOrder,
    Loop,
    HostCall,
    HostBuffer,
    Range,
    RunStopped,
    Cost,
    LaunchTime,
    HostTime,
};
constexpr unsigned kEventKinds = static_cast<unsigned>(EventKind::HostTime) + 1;

/// The `tasklet` of an event that no tasklet caused, and the owner of memory that is no tasklet's stack.
constexpr int kNoTasklet = -1;

enum class Allocator : std::uint8_t { None, MemAlloc, Buddy, Fsb, Own };

struct StrayBytes;

/// The variable, frame or heap block that an event is about.
struct Object {
    enum class Kind : std::uint8_t { None, Global, Stack, Heap };
    /// The row or member that an access has strayed from.
    struct Part {
        Address address = 0;
        const Type* type = nullptr; ///< An array; null if there is no such part.
        const Type::Member* member = nullptr;
    };

    Kind kind = Kind::None;
    Space space = Space::Wram;
    Allocator allocator = Allocator::None;
    bool dead = false; ///< Freed, or its function has returned.
    int owner = kNoTasklet;
    Address address = 0;
    std::uint32_t size = 0;
    const Variable* variable = nullptr; ///< Null for a heap block, and for stack that is no known variable.
    Site born = kNoSite;                ///< The allocation, or the entry of the frame's function.
    Site died = kNoSite;                ///< The free or reset, or the return.
    Part part;

    Span span() const { return spanOf(space, address, size); }
    /// That of the part, if there is one.
    Span limit() const { return part.type != nullptr ? spanOf(space, part.address, part.type->size) : span(); }
    /// Null unless it is a global.
    const Global* global() const { return kind == Kind::Global ? static_cast<const Global*>(variable) : nullptr; }
    bool isRuntimes() const { return global() != nullptr && global()->runtime; }
};

struct Event {
    EventKind kind;
    int tasklet = kNoTasklet;
    Site site = kNoSite;    ///< Always valid when delivered; the entry of `main` if nothing is more exact.
    bool isCurrent = false; ///< `site` is the instruction that `tasklet` is executing now.
    Object object;
    /// The bytes concerned, if any. `object` holds them, or is what their pointer was derived from.
    Space space = Space::Wram;
    Address address = 0;
    std::uint32_t size = 0;
    /// What the event depends on, for telling an effect from its cause.
    std::array<Span, 2> touched;

    explicit Event(EventKind eventKind) : kind(eventKind) {}
};

/// A load or store, or one side of a DMA. The allocators' own bookkeeping makes none.
struct AccessEvent : Event {
    /// Where the address lies, whatever the pointer was derived from.
    enum class Region : std::uint8_t { Global, Stack, Heap, Mram, Null, Unallocated, Unmapped };

    AccessEvent() : Event(EventKind::Access) {}
    bool write = false;
    bool dma = false;
    Region region = Region::Global;
    int owner = kNoTasklet; ///< The tasklet whose stack is touched.
    std::int64_t value = 0; ///< Of a load or store.

    // An access is ordinary if the following are all false, `object` is alive, and the region is one of the first four.
    bool outside = false;      ///< Some byte is outside `object`, or its `part`.
    bool mramPointer = false;  ///< It goes to WRAM, at an address that was derived from one in MRAM.
    bool misaligned = false;   ///< A load or store off its natural alignment.
    bool foreignStack = false; ///< It touches the stack of another tasklet.
    bool aboveStack = false;   ///< `object` is on a stack, and the access passes that stack's top.
    bool belowStack = false;   ///< Likewise its base.
    /// It starts in `object` and passes its end by no more than rounding up to 8.
    bool withinRounding = false;
    Span excess;      ///< The bytes outside `object`; all of them if there is no object or it is dead.
    Span cause;       ///< The same for all accesses to the objects that died at one place.
    Object neighbour; ///< What the first byte of `excess` really belongs to.
};

/// Comes before the two access events of the same instruction. `object`, `address` and `size` are the MRAM
/// side's, as moved. It is ordinary if the three `asked` values are multiples of 8, the size is 8 to 2048, and
/// `outside` and `unmapped` are false, and it has no `fragileBuffer` and has `lost` nothing.
struct DmaEvent : Event {
    DmaEvent() : Event(EventKind::Dma) {}
    bool write = false; ///< WRAM to MRAM.
    Address askedWram = 0;
    Address askedMram = 0;
    std::int64_t askedSize = 0;
    Address movedWram = 0;
    /// The WRAM variable whose own start, and no offset in it, puts `askedWram` off 8.
    const Variable* misalignedBuffer = nullptr;
    /// The WRAM variable, if it starts at a multiple of 8 although nothing asks for that. Only its first DMA has this.
    const Variable* fragileBuffer = nullptr;
    bool implicit = false;    ///< The compiler or runtime made it, and rounds on purpose.
    bool hostWritten = false; ///< The MRAM side holds input from the host.
    bool outside = false;     ///< The MRAM side leaves `object`.
    bool unmapped = false;    ///< The MRAM side leaves MRAM; the DPU faults.
    /// Of the event for a whole call of `mram_write_unaligned`: how many of its bytes it has not written.
    std::uint32_t lost = 0;
    Span wramSpan; ///< What was asked for and what moved, together.
    Span mramSpan;
    Span excess; ///< The MRAM bytes outside `object`.
};

/// A copy by the host, one event for each variable that it covers.
struct TransferEvent : Event {
    TransferEvent() : Event(EventKind::Transfer) {}
    bool toDpu = false;
    std::uint32_t undefinedBytes = 0; ///< Of a copy from the DPU: how many nobody wrote.
    Address firstUndefined = 0;
    bool neverWritten = false; ///< Nobody wrote any of `object`; of the MRAM heap, the DPU wrote no MRAM at all.
};

/// `site` is the call instruction. Inlined calls make no event.
struct CallEvent : Event {
    CallEvent() : Event(EventKind::Call) {}
    std::string_view name;
    std::uint32_t depth = 0;                 ///< 1 for `main`.
    std::array<std::int32_t, 8> arguments{}; ///< r0 to r7.
};

/// A frame is entered, or r22 is moved by hand. `site` is the function's entry; for a frame beyond the end of the
/// stack it is the entry of the frame that crossed it. It is ordinary if 0 <= used <= capacity.
struct StackEvent : Event {
    StackEvent() : Event(EventKind::Stack) {}
    std::int64_t used = 0;
    std::uint32_t capacity = 0;
    std::uint32_t frame = 0;          ///< The size of the new frame.
    Span excess;                      ///< The bytes beyond either end of the stack.
    std::vector<const Local*> locals; ///< If it passes the end: the largest few in all its frames, largest first.
};

/// `object` is the new block, unless the request failed.
struct AllocEvent : Event {
    AllocEvent() : Event(EventKind::Alloc) {}
    Allocator allocator = Allocator::None;
    std::uint32_t asked = 0;
    bool failed = false;         ///< `mem_alloc` faulted, or another allocator returned null.
    std::uint32_t available = 0; ///< Bytes that `mem_alloc` had left before.
};

/// `object` is what the pointer belongs to, before the free.
struct FreeEvent : Event {
    enum class Target : std::uint8_t { Block, Null, Freed, Interior, OtherAllocator, NotHeap };

    FreeEvent() : Event(EventKind::Free) {}
    Allocator allocator = Allocator::None;
    Target target = Target::Block;
};

/// At the end of a launch, a live block that nothing leads to. `site` is its allocation. One of `mem_alloc` counts
/// once a later launch has allocated there again.
struct LeakEvent : Event {
    LeakEvent() : Event(EventKind::Leak) {}
    bool indirect = false; ///< Another lost block points to it.
};

/// An undefined value matters. `object`, `address` and `size` say where in WRAM it was first read.
struct UseEvent : Event {
    enum class Purpose : std::uint8_t { Branch, Address, Length, Print, HostVariable, Mram, Divisor };
    /// `Stray` is MRAM outside the variable that a DMA was reading, and `Unsent` the rest of a `__host` variable of
    /// which the host sent the start. `Host` bytes were sent from outside their buffer.
    enum class Source : std::uint8_t { Wram, Register, Mram, Stray, Unsent, Host };

    UseEvent() : Event(EventKind::Use) {}
    Purpose purpose = Purpose::Branch;
    Source source = Source::Wram;
    Site read = kNoSite;              ///< The read that brought the value in.
    Site fetch = kNoSite;             ///< From MRAM: the DMA.
    Object mramObject;                ///< From MRAM: the variable that the DMA was reading, if any.
    Address mramAddress = 0;          ///< From MRAM: where the bytes that were first read had been.
    Span cause;                       ///< The same for all uses of the same undefined bytes.
    const StrayBytes* sent = nullptr; ///< From the host.
    bool isTail = false;              ///< Of a result: it ends what the host fetches, and the start of that is defined.
};

/// `Abandon`: the tasklet ended while holding the lock; `site` is where it took it. Start-up code makes no lock
/// events. One is ordinary if it is an acquire, or the release of a held lock.
struct LockEvent : Event {
    enum class Action : std::uint8_t { Acquire, Release, Abandon };
    enum class Kind : std::uint8_t { Mutex, VirtualMutex, Runtime, Other };

    LockEvent() : Event(EventKind::Lock) {}
    Action action = Action::Acquire;
    Kind lockKind = Kind::Other;
    LockName name;
    bool held = false;         ///< Before the action.
    bool tried = false;        ///< It was taken without waiting, as by `mutex_trylock`.
    Site released = kNoSite;   ///< Its previous release.
    std::uint64_t heldFor = 0; ///< The instructions that its holder has run since it took it.
};

/// Two unordered accesses to the same bytes. `site` is a write, and the same one in whichever order they ran.
struct RaceEvent : Event {
    RaceEvent() : Event(EventKind::Race) {}
    int otherTasklet = kNoTasklet;
    Site other = kNoSite;
    bool otherWrites = false;
    bool isVolatile = false;    ///< The bytes are in WRAM, and volatile by their type or by the other access.
    bool isFlag = false;        ///< Some tasklet polls them.
    bool isValidated = false;   ///< The other access is a read that a version counter guards, and was dropped if torn.
    bool isHoisted = false;     ///< The other access is a load that the source may not ask of that tasklet.
    bool sameValue = false;     ///< The later store changes nothing; or the only one, if the other is a copy to MRAM.
    bool isReset = false;       ///< `site` is `mem_reset`, and `other` an allocation or an access to a block.
    bool lostUpdate = false;    ///< Both write, and the later one had read the word since it last synchronised.
    LockName mutex, otherMutex; ///< The innermost that each side held; nameless if none is known.
    Span blocks;                ///< Of a reset: the part of the heap that it may hand out twice.
};

/// A `memcpy` or `strcpy` whose two sides overlap. `address` and `size` are the destination's.
struct OverlapEvent : Event {
    OverlapEvent() : Event(EventKind::Overlap) {}

    Address source = 0;
    bool isString = false;
};

/// A tasklet arrives at a barrier. It is ordinary if it has no `rival`.
struct BarrierEvent : Event {
    BarrierEvent() : Event(EventKind::Barrier) {}

    LockName name;
    std::uint32_t arrived = 0; ///< In this round, with this one.
    std::uint32_t count = 0;   ///< In the last round; 0 in the first.
    int rival = kNoTasklet;    ///< One of the last round, after whose arrival this one is not ordered.
    Site rivalSite = kNoSite;
};

/// At the end of a launch: tasklets have waited for mutexes in orders that form a ring, and could have done so at once.
/// `site` is where one waited for `inner` while it held `outer`; the other is the next in the ring.
struct LockOrderEvent : Event {
    LockOrderEvent() : Event(EventKind::LockOrder) {}

    LockName outer, inner, otherInner;
    Site outerSite = kNoSite, otherSite = kNoSite;
    int otherTasklet = kNoTasklet;
    std::uint32_t length = 0;
};

/// The launch is proven never to end. One event for each tasklet that loops; `site` closes its outermost loop.
struct LoopEvent : Event {
    LoopEvent() : Event(EventKind::Loop) {}

    std::uint32_t looping = 0, waiting = 0, ended = 0; ///< Tasklets, a bit each.
};

/// A tasklet that can never run again.
struct Waiter {
    enum class Kind : std::uint8_t { Mutex, Barrier, Semaphore, Handshake, Other };

    int tasklet = kNoTasklet;
    Site site = kNoSite;
    Pc userPc = 0; ///< As Inspector::userPc gives it.
    Kind kind = Kind::Other;
    LockName name; ///< Of the mutex, barrier or semaphore, if known.
    int blocker = kNoTasklet;
    Site blockerSite = kNoSite; ///< Where the blocker took the lock, or else waits or ended.
    bool isParked = false;      ///< It sleeps in a `stop` of the user's own.
};

/// One event for each waiter, when the launch is proven stuck.
struct WaitEvent : Event {
    WaitEvent() : Event(EventKind::Wait) {}
    Waiter own;
    std::span<const Waiter> all; ///< By tasklet. Valid while the event is delivered.
    std::uint32_t ended = 0;     ///< The tasklets that ran `main` to its end, a bit each.
};

/// The DPU halts. It follows the access, DMA or alloc event of the same instruction.
struct FaultEvent : Event {
    enum class Kind : std::uint8_t { Instruction, Memory, Dma, Jump };
    enum class Cause : std::uint8_t {
        Instruction,
        Misaligned,
        PastSafeLimit,
        OutsideWram,
        DmaOutsideWram,
        DmaOutsideMram,
        NullCall,
        WildCall,
        WildReturn,
        WildJump,
        TooDeep,
        NoInstruction,
    };

    explicit FaultEvent(Cause faultCause = Cause::Instruction) : Event(EventKind::Fault), cause(faultCause) {}
    Cause cause;
    std::int32_t code = 0; ///< Of a `fault` instruction.
    Address target = 0;    ///< Of an access or DMA; of a jump, as the executable counts.
    std::uint32_t bytes = 0;
    bool write = false;

    Kind faultKind() const {
        return cause >= Cause::NullCall         ? Kind::Jump
               : cause >= Cause::DmaOutsideWram ? Kind::Dma
               : cause >= Cause::Misaligned     ? Kind::Memory
                                                : Kind::Instruction;
    }
};

/// `TaskletEnd`, for each tasklet that ran `main`, then `LaunchEnd` with the sums; all when the launch is over.
struct UsageEvent : Event {
    using Event::Event;
    std::uint64_t instructions = 0;
    std::uint64_t dmaBytes = 0;
    std::uint32_t stackPeak = 0;
    std::uint64_t meanInstructions = 0;
    std::uint32_t heapPeak = 0;
    std::optional<std::int32_t> result; ///< What `main` returned; of a launch, the first that is not 0.
};

/// The run is stopped from outside. One event for each tasklet that has not ended; `site` is where it is.
struct StopEvent : Event {
    enum class State : std::uint8_t { Running, Spinning, Sleeping };

    StopEvent() : Event(EventKind::RunStopped) {}
    State state = State::Running;
};

/// The run has turned out otherwise than in the default order: the host fails, or else it has fetched other bytes.
struct RerunEvent : Event {
    RerunEvent() : Event(EventKind::Rerun) {}
    std::uint64_t seed = 0;
    std::string_view failure;
};

} // namespace dpucheck::engine
