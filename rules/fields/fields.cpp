#include "base/text.h"
#include "rules/fields/fields_builder.h"
#include "rules/fields/words.h"

#include <unordered_map>

namespace dpucheck::rules {
namespace {

constexpr std::array<EventInfo, engine::kEventKinds> kEvents = {{
    {engine::EventKind::Access, "access", "A load or store, or one side of a DMA."},
    {engine::EventKind::Dma, "dma", "A copy between MRAM and WRAM. `object` is the MRAM side's."},
    {engine::EventKind::Transfer, "transfer", "A copy by the host, once for each variable that it covers."},
    {engine::EventKind::Call, "call", "A call that was not inlined."},
    {engine::EventKind::Stack, "stack", "A function makes its frame, or the stack pointer is moved."},
    {engine::EventKind::Alloc, "alloc", "A request to a heap. `object` is the new block."},
    {engine::EventKind::Free, "free", "A pointer is given back to a heap. `object` is what it belongs to."},
    {engine::EventKind::Leak, "leak",
     "A block to which no pointer is left when a launch ends; of `mem_alloc`, once a later launch has allocated there "
     "again."},
    {engine::EventKind::Use, "use", "An undefined value matters. `object` is where in WRAM it was first read."},
    {engine::EventKind::Lock, "lock", "A lock is taken, released, or still held when its tasklet ends."},
    {engine::EventKind::Race, "race", "Two unordered accesses to the same bytes. The event is at a write."},
    {engine::EventKind::Wait, "wait", "A tasklet can never run again."},
    {engine::EventKind::Fault, "fault", "The DPU halts."},
    {engine::EventKind::TaskletEnd, "tasklet-end", "The totals of one tasklet, when the launch is over."},
    {engine::EventKind::LaunchEnd, "launch-end", "The totals of all tasklets, when the launch is over."},
    {engine::EventKind::Rerun, "rerun", "Under `--schedules`, a run turns out otherwise than in the default order."},
    {engine::EventKind::Overlap, "overlap",
     "A `memcpy` or `strcpy` whose two sides overlap. `object` is the destination's."},
    {engine::EventKind::Barrier, "barrier", "A tasklet arrives at a barrier."},
    {engine::EventKind::LockOrder, "lock-order",
     "Tasklets took mutexes in orders that form a ring, and nothing kept them apart."},
    {engine::EventKind::Loop, "loop", "A tasklet loops in a launch that is proven never to end."},
    {engine::EventKind::HostCall, "host-call",
     "The host calls the built-in libdpu. `file`, `line`, `function` and `within` are about the host's own code."},
    {engine::EventKind::HostBuffer, "host-buffer",
     "A copy passes the end of the host's buffer, or a buffer is changed while it is queued, or never pushed. It is on "
     "the host's call, like `host-call`."},
    {engine::EventKind::Range, "range",
     "What the host or the DPU put into MRAM does not match what the other took out. It is on the DPU's DMA."},
    {engine::EventKind::RunStopped, "stop", "Where a tasklet is when a limit or the user stops the run."},
    {engine::EventKind::Cost, "cost",
     "What one line of the kernel has cost on all DPUs, when the run is over. Only a run that keeps the clock has it."},
    {engine::EventKind::LaunchTime, "launch-time",
     "How long a launch of the host's would take on hardware. It is on the host's call."},
    {engine::EventKind::HostTime, "host-time",
     "What one line of the host's has cost in copies or launches, when the run is over."},
}};

const engine::Scope* knownScope(const Assumption& given) {
    return given.slot ? given.slot->userScope() : nullptr;
}

Possible possibleFunction(const Assumption& given) {
    if (given.site)
        return Possible::oneOf({given.site->function});
    const engine::Scope* scope = knownScope(given);
    return Possible::oneOf(scope ? Names{scope->function} : given.vocabulary.functions());
}

Possible possibleFile(const Assumption& given) {
    if (given.site)
        return Possible::oneOf({given.site->file});
    const engine::Scope* scope = knownScope(given);
    return Possible::oneOf(scope ? Names{given.vocabulary.fileOf(scope->at)} : given.vocabulary.files());
}

Possible possibleLine(const Assumption& given) {
    if (given.site)
        return Possible::exactly(given.site->line);
    const engine::Scope* scope = knownScope(given);
    return scope ? Possible::exactly(scope->at.line) : Possible::between(0, given.vocabulary.lastLine());
}

void addCommonFields(std::vector<Field>& table) {
    auto event = fieldsOf<engine::Event>(table, "", kAnyEvent);
    FieldGroup any(table, "", kAnyEvent, [](const Facts& facts) -> const Facts& { return facts; });
    FieldGroup site(table, "", kAnyEvent, [](const Facts& facts) -> const SiteFacts& { return facts.site; });
    const auto ofSite = [](Field& field, Possible (*possible)(const Assumption&)) {
        field.ofSite = true;
        field.possible = possible;
    };
    const auto dpu = [](const Facts& facts) { return facts.vocabulary.dpu(); };
    const auto launch = [](const Facts& facts) { return facts.scene.launch(); };
    const auto bytes = [](const engine::Event& e) {
        return dpu::Span{e.space, e.address, std::int64_t{e.address} + e.size};
    };

    event.add("tasklet", &engine::Event::tasklet, "The tasklet, from 0; -1 if none caused the event.").possible =
        [](const Assumption& given) {
            return given.tasklet ? Possible::exactly(*given.tasklet)
                                 : Possible::between(engine::kNoTasklet, dpu::kMaxTasklets - 1);
        };
    ofSite(any.add("dpu", dpu, "The DPU, as in the name of its trace: `0000-00`."),
           [](const Assumption& given) { return Possible::oneOf({given.vocabulary.dpu()}); });
    Field& program = any.add(
        "program", [](const Facts& facts) { return facts.vocabulary.program().name; },
        "The name of the executable's file.");
    ofSite(program, [](const Assumption& given) { return Possible::oneOf({given.vocabulary.program().name}); });
    program.yieldsToMacro = true;
    any.add("launch", launch, "The number of the launch, from 1.").possible = [](const Assumption&) {
        return Possible::between(0, UINT32_MAX);
    };
    ofSite(site.add("function", &SiteFacts::function, "The innermost function of your own code, inlined or not."),
           possibleFunction);
    ofSite(site.add("file", &SiteFacts::file, "Its file, relative to the project; empty without `-g`."), possibleFile);
    ofSite(site.add("line", &SiteFacts::line, "The line in that file; 0 without `-g`."), possibleLine);
    event.code("site", &engine::Event::site, "Where the event happened.");
    event.add("bytes", bytes, "The bytes that the event is about.");
}

void addCallFields(std::vector<Field>& table) {
    auto call = fieldsOf<engine::CallEvent>(table, "call.", eventSet(engine::EventKind::Call));
    call.add("name", &engine::CallEvent::name, "The function that is called.").possible = [](const Assumption& given) {
        return Possible::oneOf(given.vocabulary.functions());
    };
    call.add("depth", &engine::CallEvent::depth, "How many calls are under way; 1 for `main`.");
    for (std::size_t index = 0; index < engine::CallEvent().arguments.size(); ++index)
        call.add(
            base::concat("arg", index + 1),
            [index](const engine::CallEvent& event) { return event.arguments.at(index); },
            index == 0 ? "Its first argument, as a signed 32-bit number. One of 64 bits takes two, from an odd one on."
                       : "Its next argument.");
}

void addUseFields(std::vector<Field>& table) {
    auto use = fieldsOf<engine::UseEvent>(table, "use.", eventSet(engine::EventKind::Use));
    use.choice("purpose", &engine::UseEvent::purpose,
               {"branch", "address", "length", "print", "host-variable", "mram", "divisor"},
               "What the value decides, or where it goes.");
    use.choice("source", &engine::UseEvent::source, {"wram", "register", "mram", "stray", "unsent", "host"},
               "Where it came from; `stray` is MRAM outside the variable that a DMA was reading, `unsent` the rest "
               "of a `__host` variable of which the host sent the start, and `host` what a copy took from outside the "
               "host's buffer.");
    use.add("tail", &engine::UseEvent::isTail,
            "Of a result in MRAM: it is at the end of what the host fetches, as padding is.");
    use.add("address", &engine::Event::address, "Where in WRAM it was first read.");
    use.add("size", &engine::Event::size, "The size of that read.");
    use.code("read", &engine::UseEvent::read, "The read that brought the value in.");
    use.code("fetch", &engine::UseEvent::fetch, "The DMA that brought it from MRAM.");
    use.add("cause", &engine::UseEvent::cause, "The same for all uses of the same undefined bytes.");
}

void addEndFields(std::vector<Field>& table) {
    fieldsOf<engine::StopEvent>(table, "stop.", eventSet(engine::EventKind::RunStopped))
        .choice("state", &engine::StopEvent::state, {"running", "spinning", "sleeping"}, "What the tasklet is doing.");

    auto fault = fieldsOf<engine::FaultEvent>(table, "fault.", eventSet(engine::EventKind::Fault));
    fault.choice("kind", &engine::FaultEvent::faultKind, {"instruction", "memory", "dma", "jump"},
                 "What halted the DPU.");
    fault.add("code", &engine::FaultEvent::code, "The number of a `fault` instruction.");
    fault.choice("cause", &engine::FaultEvent::cause,
                 {"instruction", "misaligned", "past-safe-limit", "outside-wram", "dma-outside-wram",
                  "dma-outside-mram", "null-call", "wild-call", "wild-return", "wild-jump", "too-deep",
                  "no-instruction"},
                 "Why, more exactly.");
    fault.add("target", &engine::FaultEvent::target, "The address of the access, the DMA or the jump.");
    const auto description = [](const engine::FaultEvent& event) { return inWords(event); };
    fault.add("description", description, "The fault, in words.");

    auto usage = fieldsOf<engine::UsageEvent>(table, "usage.",
                                              eventSet(engine::EventKind::TaskletEnd, engine::EventKind::LaunchEnd));
    usage.add("instructions", &engine::UsageEvent::instructions, "How many instructions ran.");
    usage.add("dma_bytes", &engine::UsageEvent::dmaBytes, "How many bytes DMAs moved.");
    usage.add("stack_peak", &engine::UsageEvent::stackPeak, "The most bytes of stack in use.");
    usage.add("mean_instructions", &engine::UsageEvent::meanInstructions, "The mean over the tasklets of the launch.");
    usage.add(
        "returned", [](const engine::UsageEvent& event) { return event.result.has_value(); }, "`main` has returned.");
    usage.add(
        "result", [](const engine::UsageEvent& event) { return event.result.value_or(0); },
        "What `main` returned; of a launch, the first that is not 0.");
    usage.add("heap_peak", &engine::UsageEvent::heapPeak, "The most bytes of heap in use during the launch.");
}

} // namespace

std::string_view nameOf(ValueType type) {
    constexpr std::array<std::string_view, 7> kNames = {"int", "bool", "string", "list", "span", "place", "mistake"};
    return kNames[static_cast<std::size_t>(type)];
}

std::span<const EventInfo> eventTable() {
    return kEvents;
}

std::string_view nameOf(engine::EventKind kind) {
    return kEvents[static_cast<std::size_t>(kind)].name;
}

std::optional<engine::EventKind> eventNamed(std::string_view name) {
    for (const EventInfo& event : kEvents)
        if (event.name == name)
            return event.kind;
    return std::nullopt;
}

Field& appendField(std::vector<Field>& table, std::string_view prefix, std::string_view name, ValueType type,
                   EventSet events, std::string_view doc) {
    Field& field = table.emplace_back();
    field.name = base::concat(prefix, name);
    field.type = type;
    field.events = events;
    field.doc = doc;
    return field;
}

const std::vector<Field>& fieldTable() {
    static const std::vector<Field> table = [] {
        std::vector<Field> fields;
        addCommonFields(fields);
        addObjectFields(fields);
        addMemoryFields(fields);
        addCallFields(fields);
        addUseFields(fields);
        addOrderingFields(fields);
        addWaitFields(fields);
        addEndFields(fields);
        addHostFields(fields);
        addBoundaryFields(fields);
        return fields;
    }();
    return table;
}

const Field* findField(std::string_view name) {
    static const auto byName = [] {
        std::unordered_map<std::string_view, const Field*> index;
        for (const Field& field : fieldTable())
            index.emplace(field.name, &field);
        return index;
    }();
    const auto found = byName.find(name);
    return found == byName.end() ? nullptr : found->second;
}

} // namespace dpucheck::rules
