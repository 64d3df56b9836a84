#include "rules/fields/fields_builder.h"
#include "rules/fields/words.h"

namespace dpucheck::rules {
namespace {

void addLockAndRaceFields(std::vector<Field>& table) {
    auto lock = fieldsOf<engine::LockEvent>(table, "lock.", eventSet(engine::EventKind::Lock));
    lock.choice("action", &engine::LockEvent::action, {"acquire", "release", "abandon"},
                "`abandon`: the tasklet ended while holding the lock, and the event is where it took it.")
        .possible = [](const Assumption& given) {
        return given.release ? Possible::oneOf({*given.release ? "release" : "acquire"})
                             : Possible::oneOf({"acquire", "release", "abandon"});
    };
    lock.choice("kind", &engine::LockEvent::lockKind, {"mutex", "virtual-mutex", "runtime", "other"},
                "The kind of lock.");
    const auto name = [](const engine::LockEvent& event) { return inWords(event.name); };
    lock.add("name", name, "The name of the lock.");
    lock.add("held", &engine::LockEvent::held, "It was held before the action.").possible =
        [](const Assumption& given) { return Possible::condition(true, !given.release.value_or(false)); };
    lock.add("tried", &engine::LockEvent::tried, "It was taken without waiting, as by `mutex_trylock`.");
    lock.code("released", &engine::LockEvent::released, "Its previous release.");
    lock.add("held_for", &engine::LockEvent::heldFor, "How many instructions its holder has run since it took it.");

    auto race = fieldsOf<engine::RaceEvent>(table, "race.", eventSet(engine::EventKind::Race));
    race.choice("space", &engine::Event::space, spaceNames(), "The memory that is shared.");
    race.add("address", &engine::Event::address, "The first byte that is shared.");
    race.add("size", &engine::Event::size, "How many bytes are.");
    race.code("other", &engine::RaceEvent::other, "The other access.");
    race.add("other_tasklet", &engine::RaceEvent::otherTasklet, "The tasklet that made it.");
    race.choice("other_kind", &engine::RaceEvent::otherWrites, {"read", "write"}, "What the other access does.");
    const auto polled = [](const engine::RaceEvent& event) { return event.isFlag && !event.lostUpdate; };
    race.add("volatile", &engine::RaceEvent::isVolatile,
             "The bytes are in WRAM, and `volatile` by their type or a cast.");
    race.add("lost_update", &engine::RaceEvent::lostUpdate,
             "Both write WRAM, and the later one had read the word since it last synchronised.");
    race.add("polled", polled, "They are a flag, and no update of it was lost.");
    race.add("flag", &engine::RaceEvent::isFlag,
             "Some tasklet polls them: they are volatile or in MRAM, and it tests them other than in one pass over "
             "several.");
    race.add("validated", &engine::RaceEvent::isValidated,
             "The other access is a read that a version counter guards, and what it read during a write was dropped.");
    race.add(
        "mutex", [](const engine::RaceEvent& event) { return inWords(event.mutex); },
        "The name of the innermost mutex that the tasklet held; empty if none is known.");
    race.add(
        "other_mutex", [](const engine::RaceEvent& event) { return inWords(event.otherMutex); },
        "Likewise for the other tasklet.");
    race.add("blocks", &engine::RaceEvent::blocks,
             "Of a `mem_reset`: the part of the heap that it may hand out twice.");
    race.add("same_value", &engine::RaceEvent::sameValue,
             "Both store, and the later one changes nothing; or one copies a word to MRAM that the other's store "
             "leaves as it was loaded.");
    race.add(
        "hoisted", &engine::RaceEvent::isHoisted,
        "The other access is a load that the optimiser lifted out of a condition, which may fail in that tasklet.");
    race.add("reset", &engine::RaceEvent::isReset,
             "The event is at `mem_reset`, and the other is an allocation or an access to a block.");
}

void addBarrierFields(std::vector<Field>& table) {
    auto barrier = fieldsOf<engine::BarrierEvent>(table, "barrier.", eventSet(engine::EventKind::Barrier));
    barrier.add(
        "name", [](const engine::BarrierEvent& event) { return inWords(event.name); },
        "The name of the barrier; empty if it is no global.");
    barrier.add("arrived", &engine::BarrierEvent::arrived, "How many have arrived in this round, with this one.");
    barrier.add("count", &engine::BarrierEvent::count, "How many passed in the round before; 0 in the first.");
    barrier
        .add(
            "surplus", [](const engine::BarrierEvent& event) { return event.rival != engine::kNoTasklet; },
            "It might as well have come in the round before, which was full without it.")
        .possible = [](const Assumption& given) { return Possible::condition(!given.ordinary, true); };
    barrier.add("rival", &engine::BarrierEvent::rival,
                "A tasklet of that round whose place it could have taken, else -1.");
    barrier.code("rival_site", &engine::BarrierEvent::rivalSite, "Where that one arrived.");
}

void addLockOrderFields(std::vector<Field>& table) {
    using engine::LockOrderEvent;
    auto order = fieldsOf<LockOrderEvent>(table, "order.", eventSet(engine::EventKind::LockOrder));
    const auto name = [](engine::LockName LockOrderEvent::*member) {
        return [member](const LockOrderEvent& event) { return inWords(event.*member); };
    };
    order.add("outer", name(&LockOrderEvent::outer), "The mutex that the tasklet holds.");
    order.add("inner", name(&LockOrderEvent::inner), "The one that it takes.");
    order.code("outer_site", &LockOrderEvent::outerSite, "Where it took the first.");
    order.add("other_tasklet", &LockOrderEvent::otherTasklet,
              "The next tasklet in the ring, which holds `order.inner`.");
    order.add("other_inner", name(&LockOrderEvent::otherInner), "The mutex that that one takes.");
    order.code("other", &LockOrderEvent::otherSite, "Where it does.");
    order.add("length", &LockOrderEvent::length, "How many mutexes are in the ring.");
}

} // namespace

void addOrderingFields(std::vector<Field>& table) {
    addLockAndRaceFields(table);
    addBarrierFields(table);
    addLockOrderFields(table);
}

} // namespace dpucheck::rules
