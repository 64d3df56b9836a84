// The loops that every simulated instruction goes through: one for turns, one for slices, and one that repeats.

#include "simulator/dpu/perform.h"

namespace dpucheck::simulator {
namespace {

Counter::Moment noted(Course* course, Counter::Moment moment) {
    if (course != nullptr)
        course->moments.push_back(moment);
    return moment;
}

/// Gives `perform` an order in which tasklets take single turns.
template <typename Order>
struct TurnTaker {
    void add(unsigned tasklet) { order.add(tasklet); }
    void dismiss(unsigned tasklet) { order.dismiss(tasklet); }
    void mayYield() { order.mayYield(); }
    void resumedAnother() { order.resumedAnother(); }
    void released(unsigned /*lock*/) {}
    void spin(unsigned /*tasklet*/, const Operation& /*operation*/, unsigned /*lock*/) { order.mayYield(); }
    void stop(unsigned tasklet, const Operation& /*operation*/) { order.remove(tasklet); }
    void transfer([[maybe_unused]] unsigned tasklet, const Operation& /*operation*/, [[maybe_unused]] dpu::Address mram,
                  [[maybe_unused]] std::uint32_t size) {
        if constexpr (std::is_same_v<Order, TurnClock>)
            order.transfer(tasklet, mram, size);
    }
    /// Without a clock, a turn counts as a cycle.
    Counter::Moment moment(const Step* step) const {
        const std::uint64_t turns = processor.turns + (step - first);
        if constexpr (std::is_same_v<Order, TurnClock>)
            return noted(course, {order.cycles(), turns - processor.repeatedTurns});
        return noted(course, {turns, turns - processor.repeatedTurns});
    }

    Order& order;
    const Processor& processor;
    const Step* first;
    Course* course;
};

Turn turnOf(const Tasklet& tasklet, std::uint64_t result, Step* step) {
    return {tasklet.pc, tasklet.flags, tasklet.justWritten, result, step};
}

void putBack(Tasklet& tasklet, const Turn& turn) {
    tasklet.pc = turn.pc;
    tasklet.flags = turn.flags;
    tasklet.justWritten = turn.justWritten;
}

void repeatTurn(Processor& processor, unsigned id, Turn& turn) {
    turn.justWritten = 0;
    ++processor.repeatedTurns;
    record(*turn.step++, turn.result, id | Step::kRepeated);
}

template <typename Order>
std::size_t interpret(Processor& processor, Order& order, std::span<Step> steps, Course* course) {
    TurnTaker<Order> taker{order, processor, steps.data(), course};
    Turn turn{.result = processor.lastResult, .step = steps.data()};
    while (turn.step != steps.data() + steps.size() && !order.isEmpty() && !processor.hasFaulted) {
        const unsigned id = order.next();
        Tasklet& tasklet = processor.tasklets[id];
        const Operation& operation = processor.code->operations()[tasklet.pc];
        turn = turnOf(tasklet, turn.result, turn.step);
        const bool isRepeat = Order::kRepeatsTurns && (turn.justWritten & operation.stalledBy) != 0;
        if (course != nullptr)
            course->addTurn(id, isRepeat);
        if (isRepeat)
            repeatTurn(processor, id, turn);
        else
            perform<kGeneralHandler>(processor, taker, tasklet, id, operation, turn);
        putBack(tasklet, turn);
    }
    processor.lastResult = turn.result;
    return turn.step - steps.data();
}

/// Gives `perform` the timed order, and notes whether the first instruction of a slice has left its tasklet waiting.
struct SliceTaker {
    void add(unsigned tasklet) { order.add(tasklet); }
    void dismiss(unsigned tasklet) {
        isWaiting |= tasklet == id;
        tasklet == id ? order.stop(id, 0) : order.dismiss(tasklet);
    }
    void mayYield() {}
    void resumedAnother() {}
    void released(unsigned lock) { order.released(lock); }
    void spin(unsigned tasklet, const Operation& operation, unsigned lock) {
        order.spin(tasklet, wait(operation), lock);
    }
    void stop(unsigned tasklet, const Operation& operation) { order.stop(tasklet, wait(operation)); }
    void transfer(unsigned tasklet, const Operation& operation, dpu::Address mram, std::uint32_t size) {
        order.transfer(tasklet, wait(operation), mram, size);
    }
    Counter::Moment moment(const Step* /*step*/) const { return noted(course, {order.cycles(), order.instructions()}); }
    unsigned accountOf(const Operation& operation) const {
        return operation.account == Operation::kOfCaller ? own.callAccount : operation.account;
    }
    unsigned wait(const Operation& operation) {
        isWaiting = true;
        return accountOf(operation);
    }

    TimedOrder& order;
    const Tasklet& own;
    unsigned id;
    Course* course;
    bool isWaiting = false;
};

/// Gives `perform` what a course has decided.
struct CourseTaker {
    void add(unsigned /*tasklet*/) {}
    void dismiss(unsigned tasklet) { isWaiting |= tasklet == id; }
    void mayYield() {}
    void resumedAnother() {}
    void released(unsigned lock) { rounds.released(lock); }
    void spin(unsigned tasklet, const Operation& /*operation*/, unsigned lock) {
        isWaiting = true;
        rounds.spin(tasklet, lock);
    }
    void stop(unsigned /*tasklet*/, const Operation& /*operation*/) { isWaiting = true; }
    void transfer(unsigned /*tasklet*/, const Operation& /*operation*/, dpu::Address /*mram*/, std::uint32_t /*size*/) {
        isWaiting = true;
    }
    Counter::Moment moment(const Step* /*step*/) {
        return usedMoments < course.moments.size() ? course.moments[usedMoments++] : Counter::Moment();
    }
    /// Those that come before the next move.
    void takeWakes() {
        for (; usedWakes < course.wakes.size() && course.wakes[usedWakes].moves == moves; moves = 0)
            rounds.take(course.wakes[usedWakes++]);
    }

    const Course& course;
    Rounds& rounds;
    std::size_t usedMoments = 0, usedWakes = 0;
    unsigned id = 0, moves = 0;
    bool isWaiting = false;
};

/// Out of line, so that the loop stays small.
template <typename Taker>
[[gnu::noinline]] Turn performAny(Processor& processor, Taker& taker, Tasklet& tasklet, unsigned id,
                                  const Operation& operation, Turn turn) {
    perform<kGeneralHandler>(processor, taker, tasklet, id, operation, turn);
    return turn;
}

#define HANDLER(index)                                                                                                 \
    case (index):                                                                                                      \
        perform<(index)>(processor, taker, tasklet, id, operation, turn);                                              \
        break;
#define TWO_HANDLERS(first) HANDLER(first) HANDLER((first) + 1)
#define EIGHT_HANDLERS(first)                                                                                          \
    TWO_HANDLERS(first)                                                                                                \
    TWO_HANDLERS((first) + 2)                                                                                          \
    TWO_HANDLERS((first) + 4)                                                                                          \
    TWO_HANDLERS((first) + 6)
#define ALL_HANDLERS                                                                                                   \
    TWO_HANDLERS(2)                                                                                                    \
    TWO_HANDLERS(4)                                                                                                    \
    TWO_HANDLERS(6)                                                                                                    \
    EIGHT_HANDLERS(8)                                                                                                  \
    EIGHT_HANDLERS(16)                                                                                                 \
    EIGHT_HANDLERS(24)                                                                                                 \
    EIGHT_HANDLERS(32)                                                                                                 \
    EIGHT_HANDLERS(40)
static_assert(kHandlers.size() == 48);

std::size_t interpret(Processor& processor, TimedOrder& order, std::span<Step> steps, Course* course) {
    order.accounts().resize(processor.code->size());
    Ticks* const running = order.accounts().running.data();
    Turn turn{.result = processor.lastResult, .step = steps.data()};
    const std::size_t room = std::min<std::size_t>(steps.size(), TimedOrder::kSliceTurns);
    while (turn.step + room <= steps.data() + steps.size() && !order.isEmpty() && !processor.hasFaulted) {
        const unsigned id = order.next();
        Tasklet& tasklet = processor.tasklets[id];
        SliceTaker taker{order, tasklet, id, course};
        const Operation* const operations = processor.code->operations();
        const Step *const first = turn.step, *end = first + room;
        const Ticks weight = order.weight();
        unsigned replays = 0;
        turn = turnOf(tasklet, turn.result, turn.step);
        do {
            const Operation& operation = operations[turn.pc];
            if (operation.handler == kStartsSlice && turn.step != first)
                break;
            const bool isReplayed = (turn.justWritten & operation.stalledBy) != 0;
            replays += isReplayed ? 1 : 0;
            running[taker.accountOf(operation)] += isReplayed ? 2 * weight : weight;
            switch (operation.handler) {
                ALL_HANDLERS
            default:
                turn = performAny(processor, taker, tasklet, id, operation, turn);
                end = taker.isWaiting ? turn.step : end;
            }
        } while (turn.step != end && !processor.hasFaulted);
        putBack(tasklet, turn);
        if (course != nullptr)
            ++course->inRounds;
        if (!taker.isWaiting)
            order.goOn(id, turn.step - first + replays, replays);
    }
    order.endStretch(course);
    processor.lastResult = turn.result;
    return turn.step - steps.data();
}

/// Runs so many instructions of the taker's tasklet, or `inRounds` as many as its slice has. Returns its turns.
unsigned repeatSlice(Processor& processor, CourseTaker& taker, Turn& outer, unsigned most, bool inRounds) {
    const unsigned id = taker.id;
    Tasklet& tasklet = processor.tasklets[id];
    Turn turn = turnOf(tasklet, outer.result, outer.step);
    const Step *const first = turn.step, *end = first + most;
    unsigned replays = 0;
    taker.isWaiting = false;
    if (most == 0)
        repeatTurn(processor, id, turn);
    for (const Operation* operations = processor.code->operations(); turn.step < end && !processor.hasFaulted;) {
        const Operation& operation = operations[turn.pc];
        if (operation.handler == kStartsSlice && turn.step != first && inRounds)
            break;
        replays += (turn.justWritten & operation.stalledBy) != 0 ? 1 : 0;
        switch (operation.handler) {
            ALL_HANDLERS
        default:
            turn = performAny(processor, taker, tasklet, id, operation, turn);
            operations = processor.code->operations(); // It may have replaced them.
            end = taker.isWaiting && inRounds ? turn.step : end;
        }
    }
    putBack(tasklet, outer = turn);
    return turn.step - first + replays;
}

} // namespace

std::size_t execute(Processor& processor, std::span<Step> steps, Course* course) {
    const std::size_t done =
        std::visit([&](auto& order) { return interpret(processor, order, steps, course); }, processor.schedule);
    processor.turns += done;
    return done;
}

std::size_t repeat(Processor& processor, std::span<Step> steps, const Course& course) {
    CourseTaker taker{course, processor.rounds};
    Turn turn{.result = processor.lastResult, .step = steps.data()};
    const auto hasRoom = [&](int turns) { return steps.data() + steps.size() - turn.step >= std::max(turns, 1); };
    for (const Course::Slice slice : course.slices) {
        if (slice.tasklet >= dpu::kMaxTasklets || !hasRoom(slice.turns))
            break;
        taker.id = slice.tasklet;
        repeatSlice(processor, taker, turn, slice.turns, false);
    }
    taker.takeWakes();
    for (std::size_t left = std::min<std::size_t>(course.inRounds, steps.size());
         left != 0 && hasRoom(Rounds::kSliceTurns) && !processor.rounds.isEmpty(); --left) {
        taker.id = processor.rounds.next();
        ++taker.moves;
        const unsigned turns = repeatSlice(processor, taker, turn, Rounds::kSliceTurns, true);
        taker.takeWakes();
        if (taker.isWaiting)
            continue;
        processor.rounds.goOn(taker.id, turns);
        ++taker.moves;
        taker.takeWakes();
    }
    processor.lastResult = turn.result;
    return turn.step - steps.data();
}

} // namespace dpucheck::simulator
