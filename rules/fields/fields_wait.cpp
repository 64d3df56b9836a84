#include "base/text.h"
#include "rules/fields/fields_builder.h"
#include "rules/fields/words.h"

#include <bit>

namespace dpucheck::rules {
namespace {

using engine::Waiter;
using engine::WaitEvent;

/// Null if its blocker is unknown or has ended.
const Waiter* waitingBlockerOf(const WaitEvent& event, const Waiter& waiter) {
    const auto found = std::ranges::find(event.all, waiter.blocker, &Waiter::tasklet);
    return found != event.all.end() ? &*found : nullptr;
}

bool isInCycle(const WaitEvent& event, const Waiter& waiter) {
    const Waiter* next = &waiter;
    for (std::size_t step = 0; step < event.all.size() && (next = waitingBlockerOf(event, *next)) != nullptr; ++step)
        if (next->tasklet == waiter.tasklet)
            return true;
    return false;
}

bool hasEndedBlocker(const WaitEvent& event, const Waiter& waiter) {
    return waiter.blocker != engine::kNoTasklet && waitingBlockerOf(event, waiter) == nullptr;
}

/// Lower is nearer the cause. A barrier gathers everyone who is held up elsewhere, so it is the last suspect.
int suspicion(const WaitEvent& event, const Waiter& waiter) {
    if (waiter.isParked && event.ended != 0)
        return 4;
    if (isInCycle(event, waiter) || hasEndedBlocker(event, waiter))
        return 0;
    if (waiter.blocker != engine::kNoTasklet)
        return 3;
    return waiter.kind == Waiter::Kind::Barrier ? 2 : 1;
}

bool isBystander(const WaitEvent& event) {
    return std::ranges::any_of(
        event.all, [&](const Waiter& other) { return suspicion(event, other) < suspicion(event, event.own); });
}

std::string taskletsInWords(std::uint32_t tasklets, std::string_view ofOne, std::string_view ofSeveral) {
    const bool isOne = std::has_single_bit(tasklets);
    std::string text = isOne ? "tasklet " : "tasklets ";
    for (std::string_view separator; tasklets != 0; separator = ", ") {
        const int first = std::countr_zero(tasklets), last = first + std::countr_one(tasklets >> first) - 1;
        text += base::concat(separator, first, last > first ? base::concat('-', last) : "");
        tasklets &= ~0U << (last + 1);
    }
    return base::concat(text, ' ', isOne ? ofOne : ofSeveral);
}

/// The same for those who wait together.
std::pair<dpu::Pc, std::string> waitingPlaceOf(const Waiter& waiter) {
    return {waiter.userPc, inWords(waiter)};
}

std::string othersInWords(const WaitEvent& event) {
    std::map<std::pair<dpu::Pc, std::string>, std::uint32_t> groups;
    for (const Waiter& waiter : event.all)
        groups[waitingPlaceOf(waiter)] |= 1U << waiter.tasklet;
    groups.erase(waitingPlaceOf(event.own));
    std::string text = event.ended == 0 ? "" : taskletsInWords(event.ended, "has ended", "have ended");
    for (const auto& [place, tasklets] : groups)
        text += base::concat(text.empty() ? "" : "; ", taskletsInWords(tasklets, "waits ", "wait "), place.second);
    return text;
}

std::string restInWords(const engine::LoopEvent& event) {
    const std::string ended = event.ended == 0 ? "" : taskletsInWords(event.ended, "has ended", "have ended");
    return event.waiting == 0
               ? ended
               : base::concat(ended, ended.empty() ? "" : "; ", taskletsInWords(event.waiting, "waits", "wait"));
}

} // namespace

void addWaitFields(std::vector<Field>& table) {
    const EventSet events = eventSet(engine::EventKind::Wait);
    auto wait = fieldsOf<WaitEvent>(table, "wait.", events);
    FieldGroup own(table, "wait.", events,
                   [](const Facts& facts) -> const Waiter& { return static_cast<const WaitEvent&>(facts.event).own; });
    const auto name = [](const Waiter& waiter) { return inWords(waiter.name); };
    const auto inCycle = [](const WaitEvent& event) { return isInCycle(event, event.own); };
    const auto blockerEnded = [](const WaitEvent& event) { return hasEndedBlocker(event, event.own); };
    const auto waiting = [](const WaitEvent& event) { return event.all.size(); };
    const auto here = [](const WaitEvent& event) {
        return std::ranges::count(event.all, waitingPlaceOf(event.own), waitingPlaceOf);
    };
    const auto ended = [](const WaitEvent& event) { return std::popcount(event.ended); };

    own.choice("kind", &Waiter::kind, {"mutex", "barrier", "semaphore", "handshake", "other"},
               "What the tasklet waits for.");
    own.add("name", name, "The name of the mutex, barrier or semaphore; empty if unknown.");
    wait.add("bystander", isBystander,
             "Another tasklet is nearer the cause. Nearest are those in a cycle or whose blocker has ended; then those "
             "with no blocker, at a barrier last; then the rest.");
    own.add("blocker", &Waiter::blocker, "The tasklet that it waits for; -1 if there is no single one.");
    own.code("blocker_site", &Waiter::blockerSite, "Where that tasklet took the lock, or else waits or ended.");
    own.add("parked", &Waiter::isParked, "It sleeps in a `stop` of the program's own.");
    wait.add("in_cycle", inCycle, "Going from blocker to blocker leads back to it.");
    wait.add("blocker_ended", blockerEnded, "It has a blocker, which has ended or never ran.");
    wait.add("waiting", waiting, "How many tasklets wait, this one included.");
    wait.add("waiting_here", here, "How many of them wait for the same thing at the same place.");
    wait.add("ended", ended, "How many tasklets have ended.");
    wait.add("others", othersInWords, "In words, what the other tasklets are doing.");

    auto loop = fieldsOf<engine::LoopEvent>(table, "loop.", eventSet(engine::EventKind::Loop));
    loop.add(
        "tasklets", [](const engine::LoopEvent& event) { return std::popcount(event.looping); },
        "How many tasklets loop.");
    loop.add("others", restInWords, "In words, what the other tasklets are doing.");
}

} // namespace dpucheck::rules
