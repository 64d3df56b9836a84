#include "dap/breakpoint_requests.h"

#include "base/text.h"

namespace dpucheck::dap {

Json BreakpointRequests::replace(const std::string& group, const Json& wishes,
                                 const std::function<debug::Breakpoint(const Json&, Json&)>& make) {
    std::vector<debug::Breakpoint> breakpoints;
    Json answers = Json::array();
    for (const Json& wish : wishes) {
        Json answer{{"id", ++lastId_}, {"verified", true}};
        try {
            debug::Breakpoint breakpoint = make(wish, answer);
            breakpoint.id = lastId_;
            if (const Json& condition = framing::member(wish, {"condition"}); condition.is_string() && condition != "")
                breakpoint.condition.emplace(condition.get<std::string>());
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
    return replace("in " + source.value("path", "") + std::to_string(source.value("sourceReference", 0)),
                   framing::member(arguments, {"breakpoints"}), [&](const Json& wish, Json& answer) {
                       std::uint32_t line = wish.at("line").get<std::uint32_t>() + 1 - lineOrigin_;
                       debug::Breakpoint breakpoint =
                           target_.debugger().breakpoints().atLine(target_.fileOf(source), line);
                       answer["line"] = line - 1 + lineOrigin_;
                       return breakpoint;
                   });
}

Json BreakpointRequests::setFunctions(const Json& arguments) {
    return replace("functions", arguments.at("breakpoints"), [&](const Json& wish, Json& /*answer*/) {
        return target_.debugger().breakpoints().atFunction(wish.at("name").get<std::string>());
    });
}

Json BreakpointRequests::describeData(const Json& arguments, Inspection& inspection) try {
    const Inspection::Named named = inspection.lookUp(arguments, arguments.at("name"));
    const debug::Watch watch = debug::Watch::of(inspection.view(), named.name, named.datum);
    const std::string id = base::concat(named.name, '@', base::hex(named.datum.home.address));
    watches_.insert_or_assign(id, watch);
    return {{"dataId", id},
            {"description", named.name},
            {"accessTypes", {"write", "read", "readWrite"}},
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
        return debug::Breakpoint{.kind = debug::Stop::Reason::Data,
                                 .watch = watch->second,
                                 .onRead = access != "write",
                                 .onWrite = access != "read"};
    });
}

} // namespace dpucheck::dap
