#include "dap/session.h"

#include "adapters/report/phrases.h"
#include "adapters/report/text/terminal.h"
#include "base/text.h"
#include "debug/why/why.h"

#include <sstream>

namespace dpucheck::dap {
namespace {

/// In the order of Stop::Reason.
constexpr std::array kReasons{"entry",           "step",      "breakpoint", "function breakpoint",
                              "data breakpoint", "exception", "pause",      "end of the run"};
constexpr const char* kFindingsFilter = "findings";

} // namespace

bool Session::serve(const Json& request, const std::stop_token& interrupt) {
    const Json &command = framing::member(request, {"command"}), &arguments = framing::member(request, {"arguments"});
    if (!command.is_string()) {
        print("a message was no request\n");
        return true;
    }
    interrupt_ = interrupt;
    Json response{{"type", "response"},
                  {"request_seq", framing::member(request, {"seq"})},
                  {"command", command},
                  {"success", true}};
    const auto refuse = [&](const std::string& why) {
        // Braces would be read as variables in `format`.
        response.update({{"success", false},
                         {"message", why},
                         {"body",
                          {{"error",
                            {{"id", 1},
                             {"format", "{_why}"},
                             {"variables", {{"_why", why}}},
                             {"showUser", command == "launch" || command == "dpucheck/otherSide"}}}}}});
    };
    try {
        response["body"] = answer(command, arguments.is_object() ? arguments : Json::object());
    } catch (const Json::exception&) {
        refuse(base::concat("an argument of `", command.get<std::string>(), "` is missing, or of the wrong type"));
    } catch (const std::exception& error) {
        refuse(base::messageOf(error));
    }
    response["seq"] = ++sequence_;
    send_(response);
    try {
        if (const std::function<void()> next = std::exchange(afterAnswer_, nullptr))
            next();
    } catch (const std::exception& error) {
        emit("output", {{"category", "important"}, {"output", base::messageOf(error) + '\n'}});
        emit("terminated");
    }
    return command != "disconnect";
}

Json Session::answer(const std::string& command, const Json& arguments) {
    static const std::map<std::string, std::pair<Motion, Direction>> kMoves{
        {"continue", {Motion::Continue, Direction::Forward}},
        {"reverseContinue", {Motion::Continue, Direction::Backward}},
        {"next", {Motion::Over, Direction::Forward}},
        {"stepBack", {Motion::Over, Direction::Backward}},
        {"stepIn", {Motion::Into, Direction::Forward}},
        {"stepOut", {Motion::Out, Direction::Forward}}};
    static const std::map<std::string, Json (Inspection::*)(const Json&)> kLooks{
        {"stackTrace", &Inspection::stackTrace},
        {"scopes", &Inspection::scopes},
        {"variables", &Inspection::variables},
        {"evaluate", &Inspection::evaluate},
        {"readMemory", &Inspection::readMemory}};
    static const std::map<std::string, Json (BreakpointRequests::*)(const Json&)> kSettings{
        {"setBreakpoints", &BreakpointRequests::setLines},
        {"setFunctionBreakpoints", &BreakpointRequests::setFunctions},
        {"setDataBreakpoints", &BreakpointRequests::setData}};

    if (command == "initialize")
        return initialize(arguments);
    if (command == "launch")
        return launch(arguments);
    if (command == "disconnect" || command == "pause")
        return Json::object();
    if (command == "threads")
        return inspection_ ? inspection_->threads() : Json{{"threads", Json::array()}};
    if (!inspection_ || !breakpoints_)
        return postpone(command, arguments);

    if (const auto found = kMoves.find(command); found != kMoves.end())
        return move(found->second.first, found->second.second, arguments);
    if (const std::string text = arguments.value("expression", "");
        command == "evaluate" && text.starts_with("why ") && arguments.value("context", "") == "repl")
        return {{"result", why(arguments, text.substr(4))["text"]}, {"variablesReference", 0}};
    if (const auto found = kLooks.find(command); found != kLooks.end())
        return std::invoke(found->second, *inspection_, arguments);
    if (const auto found = kSettings.find(command); found != kSettings.end())
        return std::invoke(found->second, *breakpoints_, arguments);
    if (command == "dataBreakpointInfo")
        return breakpoints_->describeData(arguments, *inspection_);
    if (command == "exceptionInfo")
        return exceptionInfo();
    if (command == "source")
        return {{"content", target_->contentOf(arguments.at("sourceReference"))}, {"mimeType", "text/x-c"}};
    if (command == "dpucheck/why")
        return why(arguments, arguments.at("name"));

    if (command == "setExceptionBreakpoints") {
        target_->debugger().stopAtFindings(std::ranges::count(arguments.at("filters"), Json(kFindingsFilter)) != 0);
    } else if (command == "configurationDone") {
        afterAnswer_ = [this] { start(); };
    } else if (command == "dpucheck/otherSide") {
        target_->debugger().crossRace(interrupt_);
        afterAnswer_ = [this] { announceStop(); };
    } else {
        throw base::Error(base::concat('`', command, "` is not supported"));
    }
    return Json::object();
}

Json Session::initialize(const Json& arguments) {
    lineOrigin_ = arguments.value("linesStartAt1", true) ? 1 : 0;
    columnOrigin_ = arguments.value("columnsStartAt1", true) ? 1 : 0;
    Json capabilities{{"exceptionBreakpointFilters",
                       Json::array({{{"filter", kFindingsFilter}, {"label", "Findings"}, {"default", true}}})}};
    for (const char* name : {"ConfigurationDoneRequest", "FunctionBreakpoints", "ConditionalBreakpoints",
                             "DataBreakpoints", "EvaluateForHovers", "StepBack", "ExceptionInfoRequest",
                             "ReadMemoryRequest", "SteppingGranularity", "DelayedStackTraceLoading"})
        capabilities[base::concat("supports", name)] = true;
    afterAnswer_ = [this] { emit("initialized"); };
    return capabilities;
}

Json Session::postpone(const std::string& command, const Json& arguments) {
    if (command != "configurationDone" && !command.ends_with("Breakpoints"))
        throw base::Error(base::concat('`', command, "` needs a run; send `launch` first"));
    postponed_.emplace_back(command, arguments);
    // They get the numbers that they will have when they are set in earnest.
    Json answers = Json::array();
    for (std::size_t count = framing::member(arguments, {"breakpoints"}).size(); count != 0; --count)
        answers.push_back({{"id", ++postponedBreakpoints_}, {"verified", false}, {"reason", "pending"}});
    return {{"breakpoints", answers}};
}

void Session::catchUp() {
    print(target_->introduction());
    for (const auto& [command, arguments] : std::exchange(postponed_, {})) {
        const Json body = answer(command, arguments);
        for (const Json& breakpoint : framing::member(body, {"breakpoints"}))
            emit("breakpoint", {{"reason", "changed"}, {"breakpoint", breakpoint}});
    }
    if (const std::function<void()> next = std::exchange(afterAnswer_, nullptr))
        next();
}

Json Session::launch(const Json& arguments) {
    if (target_)
        throw base::Error("a run is open already");
    const Json &record = framing::member(arguments, {"record"}),
               &stopsOnEntry = framing::member(arguments, {"stopOnEntry"});
    if (!record.is_null() && !record.is_number_unsigned())
        throw base::Error("`record` must be a whole number, 0 or above");
    if (!stopsOnEntry.is_null() && !stopsOnEntry.is_boolean())
        throw base::Error("`stopOnEntry` must be true or false");
    auto target = std::make_unique<Target>(arguments, leaving_);
    if (!record.is_null())
        target->debugger().goTo(record);
    else if (stopsOnEntry == true)
        target->debugger().enter();
    startsStopped_ = !record.is_null() || stopsOnEntry == true;
    target_ = std::move(target);
    breakpoints_.emplace(*target_, lineOrigin_);
    inspection_.emplace(*target_, lineOrigin_, columnOrigin_);
    afterAnswer_ = [this] { catchUp(); };
    return Json::object();
}

void Session::start() {
    if (!startsStopped_)
        target_->debugger().move(Motion::Continue, Direction::Forward, engine::kNoTasklet, interrupt_);
    announceStop();
}

Json Session::move(Motion motion, Direction direction, const Json& arguments) {
    const int tasklet = taskletOf(arguments.value("threadId", 0));
    if (motion != Motion::Continue && arguments.value("granularity", "") == "instruction")
        motion = Motion::Instruction;
    afterAnswer_ = [=, this] {
        if (direction == Direction::Forward && target_->debugger().stop().reason == debug::Stop::Reason::End)
            return emit("terminated");
        target_->debugger().move(motion, direction, tasklet, interrupt_);
        announceStop();
    };
    return {{"allThreadsContinued", true}};
}

void Session::announceStop() {
    inspection_.emplace(*target_, lineOrigin_, columnOrigin_);
    const debug::Stop& stop = target_->debugger().stop();
    const bool isRace = std::ranges::any_of(
        stop.findings, [](const rules::Finding* finding) { return finding->first.otherTasklet != engine::kNoTasklet; });
    Json body{{"reason", kReasons.at(static_cast<std::size_t>(stop.reason))},
              {"threadId", threadOf(stop.tasklet)},
              {"allThreadsStopped", true},
              {"record", stop.record},
              {"hasOtherSide", isRace}};
    if (stop.breakpoint != 0)
        body["hitBreakpointIds"] = {stop.breakpoint};
    if (!stop.findings.empty())
        body["description"] = stop.findings.front()->rule;
    if (!stop.message.empty()) {
        body["text"] = stop.message;
        print(stop.message + '\n');
    }
    emit("stopped", body);
}

Json Session::exceptionInfo() {
    const debug::Stop& stop = target_->debugger().stop();
    if (stop.findings.empty())
        throw base::Error("the run is not stopped at a finding");
    const rules::Finding& finding = *stop.findings.front();
    return {{"exceptionId", finding.rule},
            {"description", stop.message},
            {"breakMode", "always"},
            {"details", {{"message", adapters::detailsPhrase(finding)}}}};
}

Json Session::why(const Json& arguments, const std::string& name) {
    const Inspection::Named named = inspection_.value().lookUp(arguments, name);
    const debug::Why why = debug::explain(target_->timeline(), named.name, named.datum, named.tasklet, interrupt_);
    Json json = debug::jsonOf(why);
    json["text"] = debug::textOf(why);
    return json;
}

void Session::emit(const char* event, const Json& body) {
    send_({{"seq", ++sequence_}, {"type", "event"}, {"event", event}, {"body", body}});
}

void Session::print(const std::string& text) {
    std::string shown;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);)
        shown += adapters::printable(line) + '\n';
    emit("output", {{"category", "console"}, {"output", shown}});
}

} // namespace dpucheck::dap
