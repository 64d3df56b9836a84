#include "debug/values/waiting.h"

#include "base/text.h"
#include "dpu/runtime/names.h"
#include "engine/ordering/locks.h"

namespace dpucheck::debug {
namespace {

/// "tasklet 1 waits", "tasklets 1, 2 wait".
std::string waitersPhrase(std::uint32_t tasklets) {
    if (tasklets == 0)
        return "nobody waits";
    std::string numbers;
    for (std::uint32_t rest = tasklets; rest != 0; rest &= rest - 1)
        numbers += base::concat(numbers.empty() ? "" : ", ", std::countr_zero(rest));
    return std::has_single_bit(tasklets) ? "tasklet " + numbers + " waits" : "tasklets " + numbers + " wait";
}

std::string lockPhrase(const View& view, const engine::Lock& lock) {
    if (lock.holder == engine::kNoTasklet)
        return "free";
    return base::concat("held by tasklet ", lock.holder, " since ", view.lineOf(lock.taken),
                        lock.spinners != 0 ? "; " + waitersPhrase(lock.spinners) : "");
}

/// Of a barrier or a semaphore. Their second byte counts down, and a barrier's third is what it starts from.
std::string queuePhrase(const View& view, const engine::Global& global, bool isBarrier) {
    std::uint32_t waiters = 0;
    for (const engine::Tasklet& tasklet : view.state.tasklets())
        if (const std::optional<engine::Waiter> waiter = view.state.waiterOf(tasklet);
            waiter && waiter->name.symbol == global.name)
            waiters |= tasklet.bit;
    const Byte count = byteAt(view, {Home::Kind::Wram, global.address + (isBarrier ? 2 : 1)});
    std::string text = isBarrier ? "barrier" : "semaphore";
    if (count.state == Byte::State::Known && count.undefined == 0)
        text += base::concat(isBarrier ? " for " : " at ", std::max<int>(static_cast<std::int8_t>(count.bits), 0));
    return base::concat(text, "; ", waitersPhrase(waiters));
}

std::string poolPhrase(const View& view, std::string_view name) {
    std::string text;
    for (const engine::Lock* lock : view.state.locks())
        if (lock->isUsersMutex() && lock->name.family() == name && lock->holder != engine::kNoTasklet)
            text += base::concat(text.empty() ? "" : "; ", lock->name.symbol.substr(name.size()), ' ',
                                 lockPhrase(view, *lock));
    return text.empty() ? "all free" : text;
}

} // namespace

std::vector<NamedDatum> mutexesOf(const View& view) {
    std::vector<NamedDatum> mutexes;
    const std::vector<const engine::Lock*> locks = view.state.locks();
    for (std::size_t bit = 0; bit < locks.size(); ++bit)
        if (const engine::LockName& name = locks[bit]->name;
            locks[bit]->kind == engine::LockKind::Mutex && !name.bit && name.family() == name.symbol)
            mutexes.push_back({name.symbol, datumOf(TypeShelf::mutex(), bit)});
    return mutexes;
}

std::optional<std::string> waitingAt(const View& view, const Datum& datum) {
    if (datum.type->name == dpu::name::kMutexType) {
        const std::optional<std::uint64_t> bits = bitsOf(view, datum);
        if (!bits)
            return std::nullopt;
        const engine::Lock& lock = *view.state.locks().at(engine::foldedBit(*bits));
        return base::concat("mutex ", lock.name.bit ? base::concat(*lock.name.bit) : lock.name.symbol, ", ",
                            lockPhrase(view, lock));
    }
    const engine::Global* global =
        datum.home.kind == Home::Kind::Wram ? view.program().globalAt(dpu::Space::Wram, datum.home.address) : nullptr;
    if (!global || global->address != datum.home.address || datum.type->size != global->size)
        return std::nullopt;
    for (const engine::Program::LockSymbol& symbol : view.program().locks) {
        if (symbol.name == base::concat(dpu::name::kGuardPrefix, global->name))
            return poolPhrase(view, global->name);
        for (const std::string_view prefix : {dpu::name::kBarrierPrefix, dpu::name::kSemaphorePrefix})
            if (symbol.name == base::concat(dpu::name::kLockPrefix, prefix, global->name))
                return queuePhrase(view, *global, prefix == dpu::name::kBarrierPrefix);
    }
    return std::nullopt;
}

} // namespace dpucheck::debug
