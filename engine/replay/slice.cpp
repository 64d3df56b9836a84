// Steps of one tasklet in a row. Their order is that of the code, so branches predict well. Each path is a function
// that ends by calling that of the next step, which the compiler makes a jump of its own.

#include "engine/replay/slice.h"

#include "engine/replay/quick_paths.h"

namespace dpucheck::engine {
namespace {

/// Unoptimised, each step takes a frame.
constexpr std::ptrdiff_t kMostStepsInChain = 128;

/// The last three bytes of a step and the kind of the next record, which are tested at once.
constexpr unsigned kFlipsInTail = 8;
constexpr std::uint32_t kKeyOfTail = 0xff000000 | (Step::kThreadMask | Step::kRepeated) << kFlipsInTail;

QUICK std::uint32_t tailOf(const Step* step) {
    std::uint32_t tail = 0;
    std::memcpy(&tail, reinterpret_cast<const char*>(step + 1) - 3, sizeof tail);
    return tail;
}

struct Chain {
    Tables tables;
    const Op* ops;
    std::uint64_t* executed;
    const Step* end; ///< There is a record there.
    const Op* op;    ///< At which it has ended.
    std::uint32_t key;
    std::uint32_t tails = 0; ///< Those of the steps so far, by exclusive or.
};

/// Returns the first step that is left.
using Link = const Step*(Chain& chain, Tasklet& tasklet, const Op* op, const Step* step);

QUICK bool quickKnownGuarded(const Tables& tables, Tasklet& tasklet, const Op& op, std::uint64_t result) {
    const MachineState& state = *tables.state;
    const SlotFacts& facts = state.code->at(op.slot);
    return !mayPoll(state, tasklet, op, facts) && !mayLoadNull(facts, result) && !mayTakeMram(tasklet, op, facts) &&
           (!facts.checksParts || state.parts.isKnownInside(op.slot, tasklet.id, addressOf(tasklet, op))) &&
           quickAccess(tables, tasklet, op, facts, result);
}

template <Op::Path Path>
QUICK bool takeQuickPath(const Tables& tables, Tasklet& tasklet, const Op& op, const dpu::Step& step) {
    using enum Op::Path;
    const std::uint64_t result = step.result();
    switch (Path) {
    case None: break;
    case Untagged:
    case OfLeft:
    case Sum:
    case Unary:
    case Constant:
    case Compute:
    case Test: return quickCompute<Path>(tasklet, op, result);
    case UnaryBranch: return quickCompute<Unary>(tasklet, op, result);
    case ComputeBranch: return quickCompute(tasklet, op, result);
    case ComputePair: return quickComputePair(tasklet, op, result);
    case Step: return quickStep(tasklet, op, result);
    case LoadByte: return quickLoad(tables, tasklet, op, 1, result);
    case LoadHalf: return quickLoad(tables, tasklet, op, 2, result);
    case LoadWord: return quickLoad(tables, tasklet, op, 4, result);
    case LoadPair: return quickLoadPair(tables, tasklet, op, result);
    case StoreByte: return quickStore(tables, tasklet, op, 1);
    case StoreHalf: return quickStore(tables, tasklet, op, 2);
    case StoreWord: return quickStore(tables, tasklet, op, 4);
    case StorePair: return quickStorePair(tables, tasklet, op);
    case Guarded: return quickKnownGuarded(tables, tasklet, op, result);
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

QUICK const Step* endChain(Chain& chain, const Op* op, const Step* step) {
    chain.op = op;
    return step;
}

QUICK const Step* goOn(Chain& chain, Tasklet& tasklet, const Op* op, const Step* step) {
    if (step == chain.end || (tailOf(step) & kKeyOfTail) != chain.key) [[unlikely]]
        return endChain(chain, op, step);
    return kLinks[static_cast<std::size_t>(op->path)](chain, tasklet, op, step);
}

template <Op::Path Path>
const Step* takeStep(Chain& chain, Tasklet& tasklet, const Op* op, const Step* step) {
    if (!takeQuickPath<Path>(chain.tables, tasklet, *op, *step)) [[unlikely]]
        return endChain(chain, op, step);
    chain.tails ^= tailOf(step);
    ++chain.executed[op->slot];
    if (Path < Op::Path::Test || Path > Op::Path::Step)
        return goOn(chain, tasklet, op + 1, step + 1);
    if (step->jumps())
        return goOn(chain, tasklet, chain.ops + op->successors[1], step + 1);
    return goOn(chain, tasklet, chain.ops + op->successors[0], step + 1);
}

} // namespace

const Step* replaySlice(MachineState& state, Tasklet& tasklet, const Step* step, const Step* end) {
    if (tasklet.undefinedFlags != 0)
        return step;
    const Op* const ops = state.iram.ops(*state.code);
    Chain chain{{state, tasklet},          ops,
                state.counters.executed(), end - step > kMostStepsInChain ? step + kMostStepsInChain : end - 1,
                &ops[tasklet.pc],          static_cast<std::uint32_t>(tasklet.id) << kFlipsInTail};
    const Step* const left = goOn(chain, tasklet, chain.op, step);
    tasklet.pc = chain.op - ops;
    tasklet.flags ^= chain.tails >> kFlipsInTail;
    tasklet.instructions += left - step;
    return left;
}

} // namespace dpucheck::engine
