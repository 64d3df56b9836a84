#include "rules/fields/fields_builder.h"
#include "rules/fields/fields_time.h"
#include "rules/fields/host_trail.h"

namespace dpucheck::rules {
namespace {

const HostTrail& trailOf(const Facts& facts) {
    static const HostTrail none;
    return facts.host ? *facts.host : none;
}

/// The first is the one before the bytes concerned, unless there is only one after them.
std::array<const HostTrail::Copy*, 2> copiesConcerned(const Facts& facts) {
    const engine::Event& event = facts.event;
    const auto* use = event.kind == engine::EventKind::Use ? static_cast<const engine::UseEvent*>(&event) : nullptr;
    const bool isFetched = use && use->fetch != engine::kNoSite;
    const engine::Object& object = isFetched ? use->mramObject : event.object;
    const bool onMramHeap = object.kind == engine::Object::Kind::None && (isFetched || event.space == dpu::Space::Mram);
    if (!onMramHeap && !object.global())
        return {};
    const dpu::Span heap{dpu::Space::Mram, facts.vocabulary.program().mramHeapStart, dpu::kMramBytes};
    const auto [before, after] =
        trailOf(facts).copiesAround(onMramHeap ? heap : object.span(), isFetched ? use->mramAddress : event.address);
    return {before ? before : after, before ? after : nullptr};
}

void addCopyFields(std::vector<Field>& table, std::string_view name, std::size_t which, std::string_view doc) {
    FieldGroup copy(table, "host.", kAnyEvent, [](const Facts& facts) -> const Facts& { return facts; });
    const auto copyOf = [which](const Facts& facts) {
        const HostTrail::Copy* found = copiesConcerned(facts).at(which);
        return found ? *found : HostTrail::Copy();
    };
    copy.add(
        name, [=](const Facts& facts) { return placeInHost(copyOf(facts).stack); }, doc);
    copy.add(
        std::string(name) + "_offset",
        [=](const Facts& facts) -> std::int64_t {
            const dpu::Span span = copyOf(facts).span;
            return span.empty()                     ? 0
                   : span.space == dpu::Space::Mram ? offsetInMram(facts.vocabulary.program(), span.begin)
                                                    : span.begin - facts.event.object.address;
        },
        "Where that copy starts, in its variable or in the MRAM heap.");
    copy.add(
        std::string(name) + "_size",
        [=](const Facts& facts) { return copyOf(facts).span.end - copyOf(facts).span.begin; },
        "How many bytes it has; 0 if there is none.");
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
    addTimeFields(table);
    FieldGroup host(table, "host.", kAnyEvent, [](const Facts& facts) -> const Facts& { return facts; });
    const auto call = [](const Facts& facts) { return placeInHost(trailOf(facts).call()); };
    const auto launch = [](const Facts& facts) { return placeInHost(trailOf(facts).launch()); };
    const auto lineOfCall = [](const Facts& facts) {
        return trailOf(facts).call() ? trailOf(facts).call()->line() : engine::HostLine();
    };
    const auto file = [=](const Facts& facts) { return lineOfCall(facts).file; };
    const auto line = [=](const Facts& facts) { return lineOfCall(facts).line; };
    host.add("call", call,
             "The host's latest copy, load or launch. The host's places are known on the built-in simulator, for a "
             "host that was built with `-g`.");
    host.add("launch", launch, "The host's latest launch.");
    addCopyFields(table, "copy", 0,
                  "The host's copy into `object` that comes nearest before the bytes concerned, or else after them; "
                  "for a value from MRAM, into `source`.");
    addCopyFields(table, "next_copy", 1, "If that one is before them, the first copy after them.");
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
