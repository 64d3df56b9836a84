#include "dap/breakpoint_requests.h"

#include "base/text.h"
#include "dap/disassembly.h"
#include "debug/control/host_breakpoints.h"

namespace dpucheck::dap {
namespace {

void addOptions(debug::Breakpoint& breakpoint, const Json& wish) {
    const auto option = [&](const char* key) {
        const Json& value = framing::member(wish, {key});
        return value.is_string() ? value.get<std::string>() : "";
    };
    if (const std::string text = option("condition"); !text.empty())
        breakpoint.condition.emplace(text);
    if (const std::string text = option("hitCondition"); !text.empty())
        breakpoint.hitCount.emplace(text);
    if (const std::string text = option("logMessage"); !text.empty() && !breakpoint.watch)
        breakpoint.log.emplace(text);
    if (breakpoint.calls)
        debug::applyOptionsToCalls(breakpoint);
    if (breakpoint.hitCount && breakpoint.watch && (breakpoint.condition || breakpoint.watch->isByValue()))
        throw base::Error("a data breakpoint can count its hits only if it is in memory, and has no condition");
}

} // namespace

std::string groupOf(const Json& source) {
    return base::concat("in ", source.value("path", ""), source.value("sourceReference", 0));
}

Json BreakpointRequests::replace(const std::string& group, const Json& wishes,
                                 const std::function<debug::Breakpoint(const Json&, Json&)>& make) {
    std::vector<debug::Breakpoint> breakpoints;
    Json answers = Json::array();
    for (const Json& wish : wishes) {
        Json answer{{"id", ++lastId_}, {"verified", true}};
        try {
            debug::Breakpoint breakpoint = make(wish, answer);
            breakpoint.id = lastId_;
            addOptions(breakpoint, wish);
            breakpoints.push_back(std::move(breakpoint));
        } catch (const base::Error& error) {
            answer.update({{"verified", false}, {"message", error.what()}});
        }
        answers.push_back(std::move(answer));
    }
    target_.debugger().breakpoints().set(group, std::move(breakpoints));
    return {{"breakpoints", answers}};
}

Json BreakpointRequests::setLines(const Json& arguments) {
    const Json& source = arguments.at("source");
    std::optional<SourceLines> known; // Made by the first, so that each is told of a file that the run lacks.
    return replace(groupOf(source), framing::member(arguments, {"breakpoints"}), [&](const Json& wish, Json& answer) {
        const std::uint32_t asked = wish.at("line").get<std::uint32_t>() + 1 - lineOrigin_;
        const SourceLines& lines = known ? *known : known.emplace(target_.sources().linesOf(source));
        std::uint32_t line = lines.inRun(asked);
        const std::optional<debug::Breakpoint> inHost = debug::breakpointInHost(target_.run(), lines.file(), line);
        debug::Breakpoint breakpoint = inHost ? *inHost : target_.debugger().breakpoints().atLine(lines.file(), line);
        answer["line"] = lines.inEditor(line).value_or(asked) - 1 + lineOrigin_;
        return breakpoint;
    });
}

Json BreakpointRequests::setFunctions(const Json& arguments) {
    return replace("functions", arguments.at("breakpoints"), [&](const Json& wish, Json& /*answer*/) {
        const std::string name = wish.at("name");
        const std::optional<debug::Breakpoint> inHost = debug::breakpointAtCallsOf(target_.run(), name);
        return inHost ? *inHost : target_.debugger().breakpoints().atFunction(name);
    });
}

Json BreakpointRequests::setInstructions(const Json& arguments) {
    return replace("instructions", arguments.at("breakpoints"), [&](const Json& wish, Json& /*answer*/) {
        return debug::Breakpoints::atInstruction(shownExecutable(target_),
                                                 slotAt(wish.at("instructionReference"), wish.value("offset", 0)));
    });
}

Json BreakpointRequests::describeData(const Json& arguments, Inspection& inspection) try {
    const Inspection::Named named = inspection.lookUp(arguments, arguments.at("name"));
    const debug::Watch watch =
        debug::Watch::of(inspection.view(), named.name, named.datum, named.frame ? &*named.frame : nullptr);
    const std::string id = base::concat(
        named.name, '@',
        watch.isByValue() ? base::concat(watch.tasklet, '/', watch.depth, '/', named.datum.local->declared.line)
                          : base::hex(named.datum.home.address));
    watches_.insert_or_assign(id, watch);
    return {{"dataId", id},
            {"description", named.name},
            {"accessTypes", watch.isByValue() ? Json::array({"write"}) : Json::array({"write", "read", "readWrite"})},
            {"canPersist", false}};
} catch (const base::Error& error) {
    return {{"dataId", nullptr}, {"description", error.what()}};
}

Json BreakpointRequests::setData(const Json& arguments) {
    return replace("data", arguments.at("breakpoints"), [&](const Json& wish, Json& /*answer*/) {
        const auto watch = watches_.find(wish.at("dataId"));
        if (watch == watches_.end())
            throw base::Error("this data breakpoint is of another run");
        const std::string access = wish.value("accessType", "write");
        if (access != "write" && watch->second.isByValue())
            throw base::Error("a variable that is not in memory can be watched only for changes");
        return debug::Breakpoint{.kind = debug::Stop::Reason::Data,
                                 .watch = watch->second,
                                 .onRead = access != "write",
                                 .onWrite = access != "read"};
    });
}

} // namespace dpucheck::dap
