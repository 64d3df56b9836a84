// The loops that every simulated instruction goes through: one for turns, one for slices, and one that repeats.

#include "simulator/dpu/slicer.h"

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
    void chargeCall() {}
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

void repeatTurn(Processor& processor, unsigned id, Step*& step, std::uint64_t result) {
    processor.tasklets[id].justWritten = 0;
    ++processor.repeatedTurns;
    record(*step++, result, id | Step::kRepeated);
}

template <typename Order>
std::size_t interpret(Processor& processor, Order& order, std::span<Step> steps, Course* course) {
    TurnTaker<Order> taker{order, processor, steps.data(), course};
    Turn turn{.step = steps.data(), .result = processor.lastResult};
    while (turn.step != steps.data() + steps.size() && !order.isEmpty() && !processor.hasFaulted) {
        const unsigned id = order.next();
        Tasklet& tasklet = processor.tasklets[id];
        const Operation& operation = processor.code->operations()[tasklet.pc];
        const bool isRepeat = Order::kRepeatsTurns && (tasklet.justWritten & operation.stalledBy) != 0;
        if (course != nullptr)
            course->addTurn(id, isRepeat);
        if (isRepeat)
            repeatTurn(processor, id, turn.step, turn.result);
        else
            performAny(processor, taker, tasklet, id, operation, turn);
    }
    processor.lastResult = turn.result;
    return turn.step - steps.data();
}

/// Gives `perform` the timed order, and notes whether the first instruction of a slice has left its tasklet waiting.
struct SliceTaker {
    void add(unsigned tasklet) { order.add(tasklet); }
    void dismiss(unsigned tasklet) {
        isWaiting |= tasklet == id;
        tasklet == id ? order.stop(id, Accounts::ofInstruction(0)) : order.dismiss(tasklet);
    }
    void mayYield() {}
    void resumedAnother() {}
    void charge(const Operation& operation) { running[operation.account] += weight; }
    void chargeCall() {
        if (running[Accounts::kOfCaller] != 0)
            running[processor.tasklets[id].callAccount] += std::exchange(running[Accounts::kOfCaller], 0);
    }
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
        return operation.account == Accounts::kOfCaller ? processor.tasklets[id].callAccount : operation.account;
    }
    unsigned wait(const Operation& operation) {
        isWaiting = true;
        return accountOf(operation);
    }

    TimedOrder& order;
    const Processor& processor;
    Course* course;
    Ticks* running;
    Ticks weight = 0;
    unsigned id = 0;
    bool isWaiting = false;
};

/// Gives `perform` what a course has decided.
struct CourseTaker {
    void add(unsigned /*tasklet*/) {}
    void dismiss(unsigned tasklet) { isWaiting |= tasklet == id; }
    void mayYield() {}
    void resumedAnother() {}
    void charge(const Operation& /*operation*/) {}
    void chargeCall() {}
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

std::size_t interpret(Processor& processor, TimedOrder& order, std::span<Step> steps, Course* course) {
    order.accounts().resize(processor.code->size());
    const std::size_t room = std::min<std::size_t>(steps.size(), TimedOrder::kSliceTurns);
    Slicer<SliceTaker> slicer{processor, {order, processor, course, order.accounts().running.data()}, steps.data()};
    std::uint32_t slices = 0;
    for (const Step* const last = steps.data() + (steps.size() - room);
         slicer.next <= last && !order.isEmpty() && !processor.hasFaulted; ++slices) {
        const unsigned id = slicer.taker.id = order.next();
        slicer.taker.weight = order.weight();
        const unsigned turns = slicer.run(room);
        slicer.taker.chargeCall();
        if (!slicer.taker.isWaiting)
            order.goOn(id, turns, slicer.replays);
    }
    if (course != nullptr)
        course->inRounds += slices;
    order.endStretch(course);
    processor.lastResult = slicer.result;
    return slicer.next - steps.data();
}

} // namespace

std::size_t execute(Processor& processor, std::span<Step> steps, Course* course) {
    const std::size_t done =
        std::visit([&](auto& order) { return interpret(processor, order, steps, course); }, processor.schedule);
    processor.turns += done;
    return done;
}

std::size_t repeat(Processor& processor, std::span<Step> steps, const Course& course) {
    Slicer<CourseTaker> slicer{processor, {course, processor.rounds}, steps.data()};
    CourseTaker& taker = slicer.taker;
    const auto mayRun = [&](int turns) {
        return steps.data() + steps.size() - slicer.next >= std::max(turns, 1) && !processor.hasFaulted;
    };
    slicer.inRounds = false;
    for (const auto [id, turns] : course.slices) {
        if (id >= dpu::kMaxTasklets || !mayRun(turns))
            break;
        taker.id = id;
        if (turns == 0)
            repeatTurn(processor, id, slicer.next, slicer.result);
        else
            slicer.run(turns);
    }
    slicer.inRounds = true;
    taker.takeWakes();
    for (std::size_t left = std::min<std::size_t>(course.inRounds, steps.size());
         left != 0 && mayRun(Rounds::kSliceTurns) && !processor.rounds.isEmpty(); --left) {
        taker.id = processor.rounds.next();
        ++taker.moves;
        const unsigned turns = slicer.run(Rounds::kSliceTurns);
        taker.takeWakes();
        if (taker.isWaiting)
            continue;
        processor.rounds.goOn(taker.id, turns);
        ++taker.moves;
        taker.takeWakes();
    }
    processor.lastResult = slicer.result;
    return slicer.next - steps.data();
}

} // namespace dpucheck::simulator
