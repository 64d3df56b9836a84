#pragma once

// Runs one tasklet for a slice. Each handler is a function that ends by calling that of the next instruction, which the
// compiler makes a jump of its own. Unoptimised, each takes a frame, so a slice must be short.

#include "simulator/dpu/perform.h"

namespace dpucheck::simulator {

/// `Taker` is what `perform` has for an order. It names the tasklet, is charged for each turn, and knows whether the
/// tasklet has begun to wait.
template <typename Taker>
class Slicer {
public:
    Slicer(Processor& processor, const Taker& forOrder, Step* first)
        : taker(forOrder), next(first), result(processor.lastResult), processor_(processor) {}

    /// Runs at least one instruction of the taker's tasklet. Returns how many turns they took.
    [[gnu::always_inline]] unsigned run(std::size_t most) {
        Tasklet& tasklet = processor_.tasklets[taker.id];
        taker.isWaiting = false;
        replays = 0;
        end_ = next + most;
        Step* const after = enter(*this, tasklet, &operations_[tasklet.pc], next, result, tasklet.flags);
        return after - std::exchange(next, after) + replays;
    }

    Taker taker;
    Step* next;
    std::uint64_t result; ///< The latest.
    bool inRounds = true; ///< Otherwise only its length ends a slice.
    unsigned replays = 0; ///< Of the last slice.

private:
    /// All six are passed in registers. Returns where the next record goes.
    using Link = Step*(Slicer& slicer, Tasklet& tasklet, const Operation* operation, Step* step, std::uint64_t latest,
                       std::uint32_t flags);

    template <std::size_t... kIndices>
    static constexpr auto linksOf(std::index_sequence<kIndices...> /*indices*/) {
        return std::array<Link*, sizeof...(kIndices)>{handle<kIndices>...};
    }
    [[gnu::always_inline]] static Link* linkOf(std::uint8_t handler) {
        static constexpr auto kLinks = linksOf(std::make_index_sequence<kHandlers.size()>());
        return kLinks[handler];
    }

    /// The tasklet's `pc` and `justWritten` are up to date, as for the next two.
    [[gnu::always_inline]] static Step* enter(Slicer& slicer, Tasklet& tasklet, const Operation* operation, Step* step,
                                              std::uint64_t latest, std::uint32_t flags) {
        if ((tasklet.justWritten & operation->stalledBy) != 0) [[unlikely]] {
            ++slicer.replays;
            slicer.taker.charge(*operation);
        }
        return linkOf(operation->handler)(slicer, tasklet, operation, step, latest, flags);
    }
    [[gnu::always_inline]] static Step* leave(Slicer& slicer, Tasklet& tasklet, Step* step, std::uint64_t latest,
                                              std::uint32_t flags) {
        tasklet.flags = flags;
        slicer.result = latest;
        return step;
    }
    [[gnu::always_inline]] static Step* goOn(Slicer& slicer, Tasklet& tasklet, const Operation* operation, Step* step,
                                             std::uint64_t latest, std::uint32_t flags) {
        if (step == slicer.end_ || (operation->startsSlice && slicer.inRounds))
            return leave(slicer, tasklet, step, latest, flags);
        return enter(slicer, tasklet, operation, step, latest, flags);
    }

    template <std::size_t kIndex>
    [[gnu::noinline]] static Step* handle(Slicer& slicer, Tasklet& tasklet, const Operation* operation, Step* step,
                                          std::uint64_t latest, std::uint32_t flags) {
        Processor& processor = slicer.processor_;
        Turn turn{operation->slot, flags, step, latest};
        if constexpr (kIndex == kLooksOnward) {
            tasklet.justWritten = operation[-1].written;
            tasklet.pc = operation[-1].slot + 1;
            return goOn(slicer, tasklet, operation, step, latest, flags);
        } else if constexpr (kIndex == kLooksAtTarget) {
            tasklet.justWritten = operation->written;
            tasklet.pc = operation->target;
            return goOn(slicer, tasklet, &slicer.operations_[tasklet.pc], step, latest, flags);
        } else if constexpr (kIndex == kGeneralHandler) {
            slicer.taker.charge(*operation);
            tasklet.flags = flags;
            performAny(processor, slicer.taker, tasklet, slicer.taker.id, *operation, turn);
            slicer.operations_ = processor.code->operations(); // It may have replaced them.
            if (turn.hasFaulted || (slicer.taker.isWaiting && slicer.inRounds))
                return leave(slicer, tasklet, turn.step, turn.result, turn.flags);
            return goOn(slicer, tasklet, &slicer.operations_[tasklet.pc], turn.step, turn.result, turn.flags);
        } else {
            constexpr Handler handler = kHandlers[kIndex];
            if (step == slicer.end_ ||
                (handler.accesses() &&
                 !isOrdinary(processor, tasklet.registers[operation->left.reg] + operation->offset, handler.size)))
                [[unlikely]]
                return decline(slicer, tasklet, operation, step, latest, flags);
            slicer.taker.charge(*operation);
            perform<kIndex>(processor, slicer.taker, tasklet, slicer.taker.id, *operation, turn);
            if constexpr (handler.opcode == Opcode::Call) {
                tasklet.justWritten = operation->written;
                tasklet.pc = turn.pc;
                return goOn(slicer, tasklet, &slicer.operations_[turn.pc], turn.step, turn.result, turn.flags);
            }
            // One that has begun to spin has jumped to the start of a slice, which ends this one.
            const Operation::Links& links = operation->links;
            if (!turn.hasJumped)
                return linkOf(links.onward)(slicer, tasklet, operation + 1, turn.step, turn.result, turn.flags);
            Link* const link = linkOf(links.onJump);
            operation = reinterpret_cast<const Operation*>(reinterpret_cast<const char*>(operation) + links.leap);
            return link(slicer, tasklet, operation, turn.step, turn.result, turn.flags);
        }
    }

    /// The slice is full, or the instruction needs the general handler after all. It does not stall, or has done so.
    [[gnu::noinline]] static Step* decline(Slicer& slicer, Tasklet& tasklet, const Operation* operation, Step* step,
                                           std::uint64_t latest, std::uint32_t flags) {
        tasklet.justWritten = 0;
        tasklet.pc = operation->slot;
        if (step == slicer.end_)
            return leave(slicer, tasklet, step, latest, flags);
        return handle<kGeneralHandler>(slicer, tasklet, operation, step, latest, flags);
    }

    Processor& processor_;
    const Step* end_ = nullptr;
    Operations operations_ = processor_.code->operations();
};

} // namespace dpucheck::simulator
