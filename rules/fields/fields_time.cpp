#include "rules/fields/fields_time.h"

#include "rules/fields/fields_builder.h"
#include "rules/findings/run_time.h"

namespace dpucheck::rules {

void addTimeFields(std::vector<Field>& table) {
    using engine::CostEvent, engine::EventKind;
    const auto inWords = [](std::uint64_t CostEvent::*cycles) {
        return [=](const CostEvent& event) { return durationInWords(secondsOf(event.*cycles, event.megahertz)); };
    };
    const auto inPercent = [](std::uint64_t CostEvent::*cycles) {
        return [=](const CostEvent& event) { return event.*cycles * 100 / std::max<std::uint64_t>(event.total, 1); };
    };
    auto any =
        fieldsOf<CostEvent>(table, "time.", eventSet(EventKind::Cost, EventKind::LaunchTime, EventKind::HostTime));
    any.add("cycles", &CostEvent::cycles, "The estimate, in cycles of the DPU. That of a launch is its slowest DPU's.");
    any.add(
        "microseconds", [](const CostEvent& event) { return event.cycles / std::max(event.megahertz, 1U); },
        "The same in microseconds.");
    any.add("text", inWords(&CostEvent::cycles), "The same in words, as in `1.25 ms`.");

    auto line = fieldsOf<CostEvent>(table, "time.", eventSet(EventKind::Cost));
    line.add("running", &CostEvent::running, "The part of it in which instructions run.");
    line.add("dma", &CostEvent::dma, "The part spent waiting for DMA.");
    line.add("spinning", &CostEvent::spinning, "The part spent spinning on a lock.");
    line.add("sleeping", &CostEvent::sleeping, "Apart from it: how long the average tasklet sleeps on this line.");
    line.add("dmas", &CostEvent::dmas, "How many DMAs the line makes, on all DPUs.");
    line.add("callee", &CostEvent::callee,
             "The function of the runtime that it spends most in; empty if there is none.");
    line.add("tasklets", &CostEvent::tasklets,
             "How many tasklets did a real part of the work, in the launch that could gain most.");

    auto sum = fieldsOf<CostEvent>(table, "time.", eventSet(EventKind::Cost, EventKind::HostTime));
    sum.add("percent", inPercent(&CostEvent::cycles),
            "Its share of all launches, with the cost of their calls; for copies, of launches and copies.");
    sum.add("bytes", &CostEvent::bytes, "How many bytes its DMAs or copies move.");

    auto host = fieldsOf<CostEvent>(table, "time.", eventSet(EventKind::LaunchTime, EventKind::HostTime));
    host.add("calls", &CostEvent::calls, "How often the line was called; of a launch, its number in its process.");
    host.add("dpus", &CostEvent::dpus, "The most DPUs in one launch or copy.");
    host.add("mean_cycles", &CostEvent::meanCycles, "Of launches: the mean over their DPUs.");
    fieldsOf<CostEvent>(table, "time.", eventSet(EventKind::LaunchTime))
        .choice("bound", &CostEvent::bound, {kBoundNames.begin(), kBoundNames.end()},
                "What keeps the slowest DPU from being quicker.");

    auto chance = fieldsOf<CostEvent>(table, "chance.", eventSet(EventKind::Cost, EventKind::HostTime));
    chance.choice(
        "kind", &CostEvent::chance,
        {"none", "more-tasklets", "balanced-tasklets", "larger-dmas", "less-locking", "cheaper-arithmetic",
         "balanced-dpus", "parallel-copies"},
        "What a change could do. A line has one event with `none`, and one more for each chance that it has.");
    chance.add("cycles", &CostEvent::gain, "The most that the change could save.");
    chance.add("text", inWords(&CostEvent::gain), "The same in words.");
    chance.add("percent", inPercent(&CostEvent::gain), "The same as a share, like `time.percent`.");
}

} // namespace dpucheck::rules
