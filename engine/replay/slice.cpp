// Steps of one tasklet in a row. Their order is that of the code, so branches predict well. Each path is a function
// that ends by calling that of the next step, which the compiler makes a jump of its own.

#include "engine/replay/slice.h"

#include "engine/replay/quick_locks.h"

namespace dpucheck::engine {
namespace {

/// Unoptimised, each step takes a frame.
constexpr std::ptrdiff_t kMostStepsInChain = 128;

/// The last three bytes of a step and the kind of the next record, which are tested at once.
constexpr unsigned kFlipsInTail = 8;
constexpr std::uint32_t kIrregularInTail = 0xff000000 | Step::kRepeated << kFlipsInTail;
constexpr std::uint32_t kKeyOfTail = kIrregularInTail | Step::kThreadMask << kFlipsInTail;

QUICK std::uint32_t tailOf(const Step* step) {
    std::uint32_t tail = 0;
    std::memcpy(&tail, reinterpret_cast<const char*>(step + 1) - 3, sizeof tail);
    return tail;
}

struct Chain {
    Tables tables;
    const Op* ops;
    std::uint64_t* executed;
    const Step* end;             ///< There is a record there.
    const Step* first = nullptr; ///< Of the present slice.
    std::uint32_t key = 0;
};

/// Returns the first step that is left. `flags` has the tasklet's, where a tail has their changes.
using Link = const Step*(Chain& chain, Tasklet& tasklet, const Op* op, const Step* step, std::uint32_t flags);

QUICK bool quickKnownGuarded(const Tables& tables, Tasklet& tasklet, const Op& op, const Step& step) {
    const MachineState& state = *tables.state;
    const SlotFacts& facts = state.code->at(op.slot);
    return !mayPoll(state, tasklet, op, facts) && !mayLoadNull(facts, step.result()) &&
           !mayTakeMram(tasklet, op, facts) &&
           (!facts.checksParts || state.parts.isKnownInside(op.slot, tasklet.id, addressOf(tasklet, op))) &&
           quickAccess(tables, tasklet, op, facts, step);
}

QUICK bool quickAcquire(const Chain& chain, Tasklet& tasklet, const Op& op, const Step& step, std::uint32_t flags) {
    if (((flags ^ tailOf(&step)) & Tasklet::kZero << kFlipsInTail) != 0)
        return quickTake(*chain.tables.state, tasklet, op, tasklet.instructions + (&step + 1 - chain.first));
    return step.jumps() && op.successors[1] == op.slot && quickWait(*chain.tables.state, tasklet, op);
}

template <Op::Path Path>
QUICK bool takeQuickPath(const Chain& chain, Tasklet& tasklet, const Op& op, const dpu::Step& step,
                         std::uint32_t flags) {
    using enum Op::Path;
    const Tables& tables = chain.tables;
    switch (Path) {
    case None: break;
    case Untagged:
    case OfLeft:
    case Offset:
    case Sum:
    case Unary:
    case Constant:
    case Compute:
    case Test: return quickCompute<Path>(tasklet, op, step);
    case UnaryBranch: return quickCompute<Unary>(tasklet, op, step);
    case ComputeBranch: return quickCompute(tasklet, op, step);
    case ComputePair: return quickComputePair(tasklet, op, step);
    case Step: return quickStep(tasklet, op, step);
    case Acquire: return quickAcquire(chain, tasklet, op, step, flags);
    case Release: return quickGive(*tables.state, tasklet, op);
    case LoadByte: return quickLoad(tables, tasklet, op, 1, step);
    case LoadHalf: return quickLoad(tables, tasklet, op, 2, step);
    case LoadWord: return quickLoad(tables, tasklet, op, 4, step);
    case LoadPair: return quickLoadPair(tables, tasklet, op, step);
    case StoreByte: return quickStore(tables, tasklet, op, 1);
    case StoreHalf: return quickStore(tables, tasklet, op, 2);
    case StoreWord: return quickStore(tables, tasklet, op, 4);
    case StorePair: return quickStorePair(tables, tasklet, op);
    case Guarded: return quickKnownGuarded(tables, tasklet, op, step);
    }
    return false;
}

template <Op::Path Path>
Link takeStep;

template <std::size_t... Paths>
constexpr std::array<Link*, sizeof...(Paths)> linksOf(std::index_sequence<Paths...> /*paths*/) {
    return {takeStep<static_cast<Op::Path>(Paths)>...};
}
constexpr auto kLinks = linksOf(std::make_index_sequence<static_cast<std::size_t>(Op::Path::Guarded) + 1>());

QUICK const Step* beginSlice(Chain& chain, const Step* step) {
    Tasklet& tasklet = chain.tables.state->tasklets[step->thread()];
    if ((tailOf(step) & kIrregularInTail) != 0 || tasklet.undefinedFlags != 0) [[unlikely]]
        return step;
    chain.first = step;
    chain.key = step->thread() << kFlipsInTail;
    chain.tables.reads = chain.tables.state->races.reads().of(step->thread());
    const Op* const op = chain.ops + tasklet.pc;
    return kLinks[static_cast<std::size_t>(op->path)](chain, tasklet, op, step, tasklet.flags << kFlipsInTail);
}

template <bool kEndsChain>
[[gnu::noinline]] const Step* endSlice(Chain& chain, Tasklet& tasklet, const Op* op, const Step* step,
                                       std::uint32_t flags) {
    tasklet.pc = op - chain.ops;
    tasklet.flags = flags >> kFlipsInTail;
    tasklet.instructions += step - chain.first;
    return kEndsChain || step == chain.end ? step : beginSlice(chain, step);
}

QUICK const Step* goOn(Chain& chain, Tasklet& tasklet, const Op* op, const Step* step, std::uint32_t flags) {
    if (step == chain.end || (tailOf(step) & kKeyOfTail) != chain.key) [[unlikely]]
        return endSlice<false>(chain, tasklet, op, step, flags);
    return kLinks[static_cast<std::size_t>(op->path)](chain, tasklet, op, step, flags);
}

template <Op::Path Path>
const Step* takeStep(Chain& chain, Tasklet& tasklet, const Op* op, const Step* step, std::uint32_t flags) {
    if (!takeQuickPath<Path>(chain, tasklet, *op, *step, flags)) [[unlikely]]
        return endSlice<true>(chain, tasklet, op, step, flags);
    flags ^= tailOf(step);
    ++chain.executed[op->slot];
    if (Path < Op::Path::Test || Path > Op::Path::Release)
        return goOn(chain, tasklet, op + 1, step + 1, flags);
    if (step->jumps())
        return goOn(chain, tasklet, chain.ops + op->successors[1], step + 1, flags);
    return goOn(chain, tasklet, chain.ops + op->successors[0], step + 1, flags);
}

} // namespace

const Step* replaySlices(MachineState& state, const Step* step, const Step* end) {
    Chain chain{{state, state.tasklets[step->thread()]},
                state.iram.ops(*state.code),
                state.counters.executed(),
                end - step > kMostStepsInChain ? step + kMostStepsInChain : end - 1};
    return step == chain.end ? step : beginSlice(chain, step);
}

} // namespace dpucheck::engine
