#include "dap/inspection.h"

#include "base/text.h"
#include "debug/values/display.h"
#include "rules/fields/words.h"

namespace dpucheck::dap {
namespace {

constexpr std::int64_t kMostElements = 10'000, kMostBytes = 1 << 20;

/// The expression for a part of `whole`.
std::string pathTo(const debug::NamedDatum& whole, const std::string& part) {
    const bool isPostfix = std::ranges::all_of(whole.name, [](unsigned char letter) {
        return std::isalnum(letter) != 0 || std::string_view("_.[]->").find(letter) != std::string_view::npos;
    });
    const std::string base = isPostfix ? whole.name : '(' + whole.name + ')';
    return part == "*" ? '*' + base
           : part.starts_with('[')
               ? base + part
               : base::concat(base, whole.datum.type->kind == engine::Type::Kind::Pointer ? "->" : ".", part);
}

/// What it waits for comes early, as editors cut a name short.
std::string threadNameOf(int tasklet, std::optional<engine::Waiter> waiter) {
    if (!waiter)
        return base::concat("tasklet ", tasklet);
    const std::string object = rules::inWords(std::exchange(waiter->name, {}));
    return object.empty() ? base::concat("tasklet ", tasklet, ": waiting ", rules::inWords(*waiter))
                          : base::concat("tasklet ", tasklet, ": ", object, " (waiting ", rules::inWords(*waiter), ')');
}

std::string base64Of(std::span<const std::uint8_t> bytes) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t bit = 0; bit < 8 * bytes.size(); bit += 6)
        text +=
            kDigits[(bytes[bit / 8] << 8 | (bit / 8 + 1 < bytes.size() ? bytes[bit / 8 + 1] : 0)) >> (10 - bit % 8) &
                    63];
    return text.append(-text.size() % 4, '=');
}

} // namespace

int threadOf(int tasklet) {
    return tasklet == engine::kNoTasklet ? kHostThread : tasklet + 1;
}

int taskletOf(int thread) {
    return thread < 1 || thread > static_cast<int>(dpu::kMaxTasklets) ? engine::kNoTasklet : thread - 1;
}

debug::View Inspection::view() {
    const std::optional<debug::View> now = target_.debugger().view();
    if (!now)
        throw base::Error("no program is loaded yet");
    return *now;
}

Json Inspection::threads() {
    Json threads = Json::array();
    const int stopped = target_.debugger().stop().tasklet;
    if (const std::optional<debug::View> now = target_.debugger().view())
        for (const engine::Tasklet& tasklet : now->state.tasklets()) {
            if (!now->state.isAlive(tasklet) && tasklet.id != stopped)
                continue;
            threads.push_back(
                {{"id", threadOf(tasklet.id)}, {"name", threadNameOf(tasklet.id, now->state.waiterOf(tasklet))}});
        }
    if (stopped == engine::kNoTasklet || !target_.run().calls().empty())
        threads.push_back({{"id", kHostThread}, {"name", "host"}});
    return {{"threads", threads}};
}

void Inspection::place(Json& frame, const rules::Location& location) {
    frame["line"] = frame["column"] = 0;
    if (location.line == 0)
        return;
    frame["source"] = target_.sources().jsonOf(location.file, location.text);
    frame["line"] = location.line - 1 + lineOrigin_;
    frame["column"] = std::max(location.column, 1U) - 1 + columnOrigin_;
}

Json Inspection::jsonOfFrame(const debug::Frame& frame, bool isTop) {
    frames_.emplace_back(frame);
    Json json{{"id", frames_.size()},
              {"name", frame.scope ? std::string(frame.scope->function) : base::hex(dpu::elfAddressOf(frame.pc))},
              {"instructionPointerReference", base::hex(dpu::elfAddressOf(frame.pc))}};
    rules::Location location = locationOf(view().executable, frame.scope);
    // A finding knows its expression even where the optimiser has moved the instruction.
    if (const debug::Stop& stop = target_.debugger().stop(); isTop && frame.tasklet == stop.tasklet)
        for (const rules::Finding* finding : stop.findings)
            if (finding->first.tasklet == frame.tasklet && !finding->stack.empty() &&
                finding->stack.front().function == json["name"] && finding->location.line != 0)
                location = finding->location;
    place(json, location);
    return json;
}

Json Inspection::hostFrame() {
    const debug::Stop& stop = target_.debugger().stop();
    const bool hasEnded = stop.reason == debug::Stop::Reason::End;
    Json json{{"id", 1}, {"name", hasEnded ? "the end of the run" : "the host"}};
    rules::Location line;
    // An editor shows no variables for a frame without a source.
    if (!hasEnded)
        line = target_.timeline().hostLineAt(stop.record - (stop.isAhead ? 1 : 0));
    else if (const auto last = target_.debugger().lastOnLine())
        line = locationOf(*last->first, last->first->program->code[last->second].userScope());
    place(json, line.line != 0 || stop.findings.empty() ? line : stop.findings.front()->location);
    return json;
}

Json Inspection::framesOfCall(const debug::WholeRun::Call& call) {
    const std::vector<debug::WholeRun::Call>& calls = target_.run().calls();
    const std::string made = base::concat(*call.function, ", call ", &call - calls.data() + 1, " of ", calls.size());
    Json frames = Json::array();
    for (std::size_t depth = 0; depth < std::max<std::size_t>(call.stack->frames.size(), 1); ++depth) {
        frames_.emplace_back();
        frames.push_back({{"id", frames_.size()}, {"name", depth == 0 ? made : call.stack->frames[depth].function}});
        place(frames.back(),
              target_.run().locate(depth == 0 ? call.stack->line() : engine::HostLine(call.stack->frames[depth])));
    }
    return frames;
}

Json Inspection::hostStack() {
    const debug::Stop& stop = target_.debugger().stop();
    const debug::WholeRun::Call* call = target_.debugger().call();
    const bool isFindings = stop.tasklet == engine::kNoTasklet && !stop.findings.empty();
    if (!call || stop.reason == debug::Stop::Reason::End || (isFindings && call->stack->frames.empty()))
        return Json::array({hostFrame()});
    return framesOfCall(*call);
}

Json Inspection::stackTrace(const Json& arguments) {
    const int tasklet = taskletOf(arguments.at("threadId"));
    const Json ofHost = tasklet == engine::kNoTasklet ? hostStack() : Json::array();
    const std::vector<debug::Frame> frames = target_.debugger().frames(tasklet);
    const std::size_t first = arguments.value("startFrame", 0U), levels = arguments.value("levels", 0U);
    const std::size_t total = frames.size() + ofHost.size();
    Json list = Json::array();
    for (std::size_t index = first; index < total && (levels == 0 || index < first + levels); ++index)
        list.push_back(frames.empty() ? ofHost[index] : jsonOfFrame(frames[index], index == 0));
    return {{"stackFrames", list}, {"totalFrames", total}};
}

std::size_t Inspection::frameIdIn(const Json& arguments) const {
    const std::size_t id = arguments.value("frameId", 1U);
    if (id == 0 || id > frames_.size())
        throw base::Error("that frame is gone, since the run has moved");
    return id;
}

const Inspection::Container& Inspection::containerOf(const Json& arguments) const {
    const std::size_t reference = arguments.at("variablesReference");
    if (reference == 0 || reference > containers_.size())
        throw base::Error("those variables are gone, since the run has moved");
    return containers_[reference - 1];
}

std::size_t Inspection::add(Container container) {
    containers_.push_back(std::move(container));
    return containers_.size();
}

Json Inspection::scopes(const Json& arguments) {
    const std::size_t id = frameIdIn(arguments);
    const std::optional<debug::Frame>& frame = frames_[id - 1];
    Json scopes = Json::array();
    const auto offer = [&](const char* name, const char* hint, std::vector<debug::NamedDatum> variables) {
        scopes.push_back({{"name", name},
                          {"presentationHint", hint},
                          {"expensive", false},
                          {"variablesReference", add({.listed = std::move(variables), .frame = id})}});
    };
    if (frame)
        offer("Locals", "locals", debug::localsOf(view(), *frame));
    if (target_.debugger().view())
        offer("Globals", "globals", debug::globalsOf(view()));
    if (frame)
        offer("Registers", "registers", debug::registersOf(view(), *frame));
    return {{"scopes", scopes}};
}

Json Inspection::describe(const debug::NamedDatum& variable, std::size_t frame, const char* valueKey) {
    const debug::Datum& datum = variable.datum;
    const std::optional<debug::Datum> elements = debug::elementsOf(view(), datum);
    Json json{{valueKey, debug::textOf(view(), datum)},
              {"type", debug::typeNameOf(datum)},
              {"variablesReference",
               elements || !debug::childrenOf(view(), datum).empty() ? add({.whole = variable, .frame = frame}) : 0}};
    if (elements)
        json["indexedVariables"] = elements->type->length();
    if (elements && datum.type->kind == engine::Type::Kind::Pointer && !elements->type->element->members.empty())
        json["namedVariables"] = debug::childrenOf(view(), datum).size();
    const std::optional<std::uint64_t> address =
        datum.type->kind == engine::Type::Kind::Pointer ? debug::bitsOf(view(), datum) : std::nullopt;
    if (const debug::Home home = address ? debug::targetOf(datum, *address).home : datum.home;
        home.kind != debug::Home::Kind::None)
        json["memoryReference"] = base::hex(home.address + (home.kind == debug::Home::Kind::Mram ? dpu::kMramBase : 0));
    return json;
}

Json Inspection::variables(const Json& arguments) {
    const Container& container = containerOf(arguments);
    const std::string filter = arguments.value("filter", "");
    std::vector<debug::NamedDatum> parts;
    const std::optional<debug::Datum> elements =
        container.whole ? debug::elementsOf(view(), container.whole->datum) : std::nullopt;
    // A pointer to a structure has its members beside the elements, since it mostly means just one.
    if (filter != "indexed" && !(elements && elements->type->element->members.empty()))
        parts = container.whole ? debug::childrenOf(view(), container.whole->datum) : container.listed;
    if (elements && filter != "named") {
        const std::int64_t first = arguments.value("start", 0U), count = arguments.value("count", 0U);
        const std::int64_t end = std::min<std::int64_t>(
            elements->type->length(), first + (count != 0 ? std::min(count, kMostElements) : kMostElements));
        for (std::int64_t index = first; index < end; ++index)
            parts.push_back({base::concat('[', index, ']'), debug::elementOf(*elements, index)});
    }
    Json list = Json::array();
    for (const debug::NamedDatum& part : parts) {
        const std::string path = container.whole ? pathTo(*container.whole, part.name) : part.name;
        list.push_back(describe({path, part.datum}, container.frame, "value"));
        list.back().update({{"name", part.name}, {"evaluateName", path}});
    }
    return {{"variables", list}};
}

Inspection::Named Inspection::lookUp(const Json& arguments, const std::string& name) {
    if (arguments.value("variablesReference", 0) == 0) {
        const std::optional<debug::Frame>& frame = frames_[frameIdIn(arguments) - 1];
        return {{name, debug::Expression(name).evaluate(view(), frame ? &*frame : nullptr)}, frame};
    }
    const Container& container = containerOf(arguments);
    const std::optional<debug::Frame>& frame = frames_[container.frame - 1];
    if (const auto elements = container.whole ? debug::elementsOf(view(), container.whole->datum) : std::nullopt;
        elements && name.starts_with('['))
        return {
            {pathTo(*container.whole, name), debug::elementOf(*elements, std::strtol(name.c_str() + 1, nullptr, 10))},
            frame};
    const std::vector<debug::NamedDatum> parts =
        container.whole ? debug::childrenOf(view(), container.whole->datum) : container.listed;
    const auto part =
        std::find_if(parts.rbegin(), parts.rend(), [&](const debug::NamedDatum& one) { return one.name == name; });
    if (part == parts.rend())
        throw base::Error(base::concat("there is no `", name, "` there"));
    return {{container.whole ? pathTo(*container.whole, name) : name, part->datum}, frame};
}

Json Inspection::evaluate(const Json& arguments) {
    const Named named = lookUp(arguments, arguments.at("expression"));
    return describe(named, frameIdIn(arguments), "result");
}

Json Inspection::readMemory(const Json& arguments) {
    const std::string reference = arguments.at("memoryReference");
    const std::int64_t address = static_cast<std::uint32_t>(std::strtoul(reference.c_str(), nullptr, 0)) +
                                 std::int64_t{arguments.value("offset", 0)};
    const std::int64_t count = std::clamp<std::int64_t>(arguments.at("count"), 0, kMostBytes);
    const debug::View now = view();
    const auto bitsAt = [&](std::int64_t at) {
        const bool inMram = at >= dpu::kMramBase;
        const debug::Byte byte = debug::byteAt(now, {inMram ? debug::Home::Kind::Mram : debug::Home::Kind::Wram,
                                                     static_cast<dpu::Address>(at - (inMram ? dpu::kMramBase : 0))});
        return byte.state == debug::Byte::State::Known ? std::optional(byte.bits) : std::nullopt;
    };
    std::vector<std::uint8_t> bytes;
    for (std::optional<std::uint8_t> bits; std::ssize(bytes) < count && (bits = bitsAt(address + std::ssize(bytes)));)
        bytes.push_back(*bits);
    std::int64_t unreadable = 0;
    while (std::ssize(bytes) + unreadable < count && !bitsAt(address + std::ssize(bytes) + unreadable))
        ++unreadable;
    return {{"address", base::hex(address)}, {"data", base64Of(bytes)}, {"unreadableBytes", unreadable}};
}

} // namespace dpucheck::dap
