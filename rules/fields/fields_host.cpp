#include "rules/fields/fields_builder.h"
#include "rules/fields/host_trail.h"

namespace dpucheck::rules {
namespace {

const HostTrail& trailOf(const Facts& facts) {
    static const HostTrail none;
    return facts.host ? *facts.host : none;
}

const HostTrail::Copy* copyConcerned(const Facts& facts) {
    const auto near = [&](const engine::Object& object, dpu::Space space, dpu::Address address) {
        const bool onMramHeap = object.kind == engine::Object::Kind::None && space == dpu::Space::Mram;
        const dpu::Span heap{space, facts.vocabulary.program().mramHeapStart, dpu::kMramBytes};
        return onMramHeap || object.global() ? trailOf(facts).copyNear(onMramHeap ? heap : object.span(), address)
                                             : nullptr;
    };
    if (facts.event.kind == engine::EventKind::Use)
        if (const auto& use = static_cast<const engine::UseEvent&>(facts.event); use.fetch != engine::kNoSite)
            return near(use.mramObject, dpu::Space::Mram, use.mramAddress);
    return near(facts.event.object, facts.event.space, facts.event.address);
}

std::int64_t offsetOfCopy(const Facts& facts) {
    const HostTrail::Copy* copy = copyConcerned(facts);
    if (!copy || copy->span.space == dpu::Space::Mram)
        return copy ? offsetInMram(facts.vocabulary.program(), copy->span.begin) : 0;
    return copy->span.begin - facts.event.object.address;
}

void addApiFields(std::vector<Field>& table) {
    using engine::HostCallEvent;
    auto api =
        fieldsOf<HostCallEvent>(table, "api.", eventSet(engine::EventKind::HostCall, engine::EventKind::HostBuffer));
    api.add("function", &HostCallEvent::function, "The function of libdpu, as in `dpu_push_xfer`.");
    api.choice(
        "action", &HostCallEvent::action,
        {"other", "allocate", "free", "load", "symbol", "launch", "wait", "copy-to", "copy-from", "log", "callback"},
        "What the call does.");
    api.add("dpus", &HostCallEvent::dpus, "How many DPUs it is about.");
    api.add("ranks", &HostCallEvent::ranks, "How many ranks those are in.");
    api.add("async", &HostCallEvent::isAsync, "It returns before it is carried out.");
    api.add("launches", &HostCallEvent::launches, "How many launches its process has made, with this call.");
    api.add("pending", &HostCallEvent::isPending, "The run was stopped while the host was in this call.");
    api.add("symbol", &HostCallEvent::symbol, "The variable that a copy names; empty if it names none.");
    api.add("offset", &HostCallEvent::offset, "Where in that variable the copy starts.");
    api.add("size", &HostCallEvent::bytes, "The bytes that it copies for each DPU.");
    api.choice("refusal", &HostCallEvent::refusal,
               {"none", "allocation", "set", "program", "symbol", "range", "busy", "no-log", "other"},
               "Why the library returned an error and did nothing; `range` is a bad address or length.");
    api.add("reason", &HostCallEvent::reason, "The refusal, in words.");
    api.add("suggestion", &HostCallEvent::suggestion, "For an unknown symbol: one with a similar name, if any.");
}

} // namespace

void addHostFields(std::vector<Field>& table) {
    addApiFields(table);
    FieldGroup host(table, "host.", kAnyEvent, [](const Facts& facts) -> const Facts& { return facts; });
    const auto call = [](const Facts& facts) { return placeInHost(trailOf(facts).call()); };
    const auto launch = [](const Facts& facts) { return placeInHost(trailOf(facts).launch()); };
    const auto lineOfCall = [](const Facts& facts) {
        return trailOf(facts).call() ? trailOf(facts).call()->line() : engine::HostLine();
    };
    const auto file = [=](const Facts& facts) { return lineOfCall(facts).file; };
    const auto line = [=](const Facts& facts) { return lineOfCall(facts).line; };
    const auto copy = [](const Facts& facts) {
        const HostTrail::Copy* found = copyConcerned(facts);
        return found ? placeInHost(found->stack) : PlaceRef{};
    };
    const auto sizeOfCopy = [](const Facts& facts) {
        const HostTrail::Copy* found = copyConcerned(facts);
        return found ? found->span.end - found->span.begin : 0;
    };
    host.add("call", call,
             "The host's latest copy, load or launch. The host's places are known on the built-in simulator, for a "
             "host that was built with `-g`.");
    host.add("launch", launch, "The host's latest launch.");
    host.add("copy", copy,
             "The host's copy into `object` that comes nearest to the bytes concerned; for a value from MRAM, into "
             "`source`.");
    host.add("copy_offset", offsetOfCopy, "Where that copy starts, in its variable or in the MRAM heap.");
    host.add("copy_size", sizeOfCopy, "How many bytes it has; 0 if there is none.");
    host.add("file", file, "The file of `host.call`, as the compiler saw it; empty if it is not known.");
    host.add("line", line, "Its line; 0 if it is not known.");

    auto rerun = fieldsOf<engine::RerunEvent>(table, "rerun.", eventSet(engine::EventKind::Rerun));
    const auto fails = [](const engine::RerunEvent& event) { return !event.failure.empty(); };
    rerun.choice("outcome", fails, {"differs", "fails"},
                 "The host `fails`, or what it fetches from `object` `differs` for the same input.");
    rerun.add("seed", &engine::RerunEvent::seed, "The seed of the schedule.");
    rerun.add("failure", &engine::RerunEvent::failure, "How the host fails, as in `exited with status 3`.");
}

} // namespace dpucheck::rules
