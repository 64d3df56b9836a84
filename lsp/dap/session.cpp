#include "dap/session.h"

#include "adapters/report/phrases.h"
#include "base/text.h"
#include "dap/disassembly.h"
#include "debug/why/whole_why.h"

namespace dpucheck::dap {
namespace {

constexpr const char* kFindingsFilter = "findings";

} // namespace

Json responseTo(const Json& request) {
    return {{"type", "response"},
            {"request_seq", framing::member(request, {"seq"})},
            {"command", framing::member(request, {"command"})},
            {"success", true}};
}

bool Session::serve(const Json& request, const std::stop_token& interrupt) {
    const Json &command = framing::member(request, {"command"}), &arguments = framing::member(request, {"arguments"});
    if (!command.is_string()) {
        console_.say("a message was no request\n");
        return true;
    }
    interrupt_ = interrupt;
    Json response = responseTo(request);
    const auto refuse = [&](const std::string& why) {
        // Braces would be read as variables in `format`.
        response.update({{"success", false},
                         {"message", why},
                         {"body",
                          {{"error",
                            {{"id", 1},
                             {"format", "{_why}"},
                             {"variables", {{"_why", why}}},
                             {"showUser", command == "launch" || command == "restart" || command == "dpucheck/goTo" ||
                                              command == "dpucheck/switch" || command == "dpucheck/otherSide"}}}}}});
    };
    try {
        response["body"] = answer(command, arguments.is_object() ? arguments : Json::object());
    } catch (const Json::exception&) {
        refuse(base::concat("an argument of `", command.get<std::string>(), "` is missing, or of the wrong type"));
    } catch (const std::exception& error) {
        refuse(base::messageOf(error));
    }
    editor_.send(response);
    try {
        if (command != "disconnect")
            noticeNewRun();
        if (const std::function<void()> next = std::exchange(afterAnswer_, nullptr))
            next();
    } catch (const std::exception& error) {
        editor_.whileMoving(nullptr);
        console_.warn(base::messageOf(error) + '\n');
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

    if (command == "initialize")
        return initialize(arguments);
    if (command == "launch")
        return launch(arguments);
    if (command == "disconnect" || command == "pause")
        return Json::object();
    if (command == "threads")
        return inspection_ ? inspection_->threads() : Json{{"threads", Json::array()}};
    if (command.starts_with("set") && command.ends_with("Breakpoints"))
        return set(command, arguments);
    if (command == "configurationDone") {
        isConfigured_ = true;
        if (target_)
            afterAnswer_ = [this] { start(); };
        return Json::object();
    }
    if (!inspection_ || !breakpoints_)
        throw base::Error(base::concat('`', command, "` needs a run; send `launch` first"));

    if (const auto found = kMoves.find(command); found != kMoves.end())
        return move(found->second.first, found->second.second, arguments);
    if (const std::string text = arguments.value("expression", "");
        command == "evaluate" && text.starts_with("why ") && arguments.value("context", "") == "repl")
        return {{"result", why(arguments, text.substr(4))["text"]}, {"variablesReference", 0}};
    if (const auto found = kLooks.find(command); found != kLooks.end())
        return std::invoke(found->second, *inspection_, arguments);
    if (command == "restart")
        return restart(arguments);
    if (command == "disassemble")
        return disassemble(*target_, arguments, lineOrigin_);
    if (command == "dataBreakpointInfo")
        return breakpoints_->describeData(arguments, *inspection_);
    if (command == "exceptionInfo")
        return exceptionInfo();
    if (command == "source")
        return {{"content", target_->sources().contentOf(arguments.at("sourceReference"))}, {"mimeType", "text/x-c"}};
    if (command == "dpucheck/why")
        return why(arguments, arguments.at("name"));
    if (command == "dpucheck/goTo")
        return goTo(arguments);
    if (command == "dpucheck/dpus")
        return target_->listDpus();
    if (command == "dpucheck/switch")
        return switchDpu(arguments.at("dpu"));

    if (command == "dpucheck/unsaved") {
        target_->sources().setUnsaved(arguments.at("unsaved"));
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
    for (const char* name :
         {"ConfigurationDoneRequest", "FunctionBreakpoints", "ConditionalBreakpoints", "DataBreakpoints",
          "EvaluateForHovers", "StepBack", "ExceptionInfoRequest", "ReadMemoryRequest", "SteppingGranularity",
          "DelayedStackTraceLoading", "HitConditionalBreakpoints", "LogPoints", "DisassembleRequest",
          "InstructionBreakpoints", "RestartRequest"})
        capabilities[base::concat("supports", name)] = true;
    afterAnswer_ = [this] { emit("initialized"); };
    return capabilities;
}

Json Session::set(const std::string& command, const Json& arguments) {
    static const std::map<std::string, Json (BreakpointRequests::*)(const Json&)> kSettings{
        {"setBreakpoints", &BreakpointRequests::setLines},
        {"setFunctionBreakpoints", &BreakpointRequests::setFunctions},
        {"setInstructionBreakpoints", &BreakpointRequests::setInstructions},
        {"setDataBreakpoints", &BreakpointRequests::setData}};
    const auto setter = kSettings.find(command);
    if (setter == kSettings.end() && command != "setExceptionBreakpoints")
        throw base::Error(base::concat('`', command, "` is not supported"));
    Setting setting{command, arguments, lastBreakpoint_};
    Json body = Json::object();
    if (!breakpoints_) { // They get the numbers that they will have when they are set in earnest.
        body["breakpoints"] = Json::array();
        for (std::size_t count = framing::member(arguments, {"breakpoints"}).size(); count != 0; --count)
            body["breakpoints"].push_back({{"id", ++lastBreakpoint_}, {"verified", false}, {"reason", "pending"}});
    } else if (setter != kSettings.end()) {
        body = std::invoke(setter->second, *breakpoints_, arguments);
    } else {
        target_->debugger().stopAtFindings(std::ranges::count(arguments.at("filters"), Json(kFindingsFilter)) != 0);
    }
    settings_.insert_or_assign(command == "setBreakpoints" ? groupOf(arguments.at("source")) : command,
                               std::move(setting));
    return body;
}

void Session::catchUp() {
    console_.say(target_->withLinks(target_->introduction()));
    const int lastId = lastBreakpoint_;
    for (const auto& [group, setting] : std::exchange(settings_, {})) {
        lastBreakpoint_ = setting.lastId;
        const Json body = set(setting.command, setting.arguments);
        for (const Json& breakpoint : framing::member(body, {"breakpoints"}))
            emit("breakpoint", {{"reason", "changed"}, {"breakpoint", breakpoint}});
    }
    lastBreakpoint_ = lastId;
}

Json Session::launch(const Json& arguments) {
    if (target_)
        throw base::Error("a run is open already");
    open(arguments, true);
    return Json::object();
}

Json Session::restart(const Json& arguments) {
    const auto withoutTexts = [](Json launch) {
        launch.erase("unsaved");
        return launch;
    };
    const Json& given = framing::member(arguments, {"arguments"});
    Json launch = withoutTexts(given.is_object() ? given : launched_);
    const bool isReplaced = target_->isReplaced();
    if (isReplaced && launched_.contains("record"))
        outdatedRecord_ = launched_["record"];
    if (launch.contains("record") && launch["record"] == outdatedRecord_)
        launch.erase("record");
    open(launch, isReplaced || hasSwitched_ || launch != withoutTexts(launched_));
    return Json::object();
}

void Session::open(const Json& arguments, bool isNew) {
    const Json &record = framing::member(arguments, {"record"}),
               &stopsOnEntry = framing::member(arguments, {"stopOnEntry"});
    if (!record.is_null() && !record.is_number_unsigned())
        throw base::Error("`record` must be a whole number, 0 or above");
    if (!stopsOnEntry.is_null() && !stopsOnEntry.is_boolean())
        throw base::Error("`stopOnEntry` must be true or false");
    std::unique_ptr<Target> target = isNew ? std::make_unique<Target>(arguments, target_.get(), leaving_) : nullptr;
    debug::Debugger& debugger = (isNew ? target : target_)->debugger();
    if (!record.is_null())
        debugger.goTo(record);
    else if (stopsOnEntry == true)
        debugger.enter();
    else
        debugger.rewind();
    startsStopped_ = !record.is_null() || stopsOnEntry == true;
    launched_ = arguments;
    hasSwitched_ = false;
    if (isNew)
        adopt(std::move(target));
    inspection_.emplace(*target_, lineOrigin_, columnOrigin_);
    afterAnswer_ = [this, isNew] {
        if (isNew)
            catchUp();
        if (isConfigured_)
            start();
    };
}

void Session::adopt(std::unique_ptr<Target> target) {
    target_ = std::move(target);
    hasToldOfNewRun_ = false;
    breakpoints_.emplace(*target_, lineOrigin_, lastBreakpoint_);
    inspection_.emplace(*target_, lineOrigin_, columnOrigin_);
}

void Session::noticeNewRun() {
    if (!target_ || hasToldOfNewRun_ || !target_->isReplaced())
        return;
    hasToldOfNewRun_ = true;
    console_.warn("The program was run again. The debugger still shows the earlier run; Restart opens the new one.\n");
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
    debug::WholeWhy whole(target_->run(), interrupt_);
    whole.use(target_->dpu(), target_->timeline());
    debug::Why why;
    if (const std::optional<debug::HostPlace> place = debug::HostPlace::parse(name)) {
        why = whole.explainFetched(name, whole.fetchAt(*place));
    } else {
        const Inspection::Named named = inspection_.value().lookUp(arguments, name);
        why = whole.followed(debug::explain(target_->timeline(), named.name, named.datum,
                                            named.frame ? named.frame->tasklet : engine::kNoTasklet, interrupt_));
    }
    Json json = debug::jsonOf(why);
    json["text"] = target_->withLinks(debug::textOf(why));
    emit("dpucheck/answered", json);
    return json;
}

void Session::emit(const char* event, const Json& body) {
    editor_.send({{"type", "event"}, {"event", event}, {"body", body}});
}

} // namespace dpucheck::dap
