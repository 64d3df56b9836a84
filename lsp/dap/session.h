#pragma once

#include "dap/breakpoint_requests.h"
#include "dap/console.h"

namespace dpucheck::dap {

/// One of success, without its body.
Json responseTo(const Json& request);

/// One conversation with an editor. A request that cannot be served is answered with the reason.
class Session {
public:
    struct Editor {
        /// It numbers the message.
        std::function<void(Json)> send;
        /// Is given the answer to `threads` for as long as a move lasts, and then null.
        std::function<void(const Json&)> whileMoving;
    };

    /// `leaving` ends the opening of a run.
    Session(Editor editor, std::stop_token leaving)
        : editor_(std::move(editor)), console_([this](const Json& body) { emit("output", body); }),
          leaving_(std::move(leaving)) {}

    /// Returns whether more may follow.
    bool serve(const Json& request, const std::stop_token& interrupt);

private:
    using Motion = debug::Debugger::Motion;
    using Direction = debug::Direction;

    /// The latest request that set some breakpoints, to be made again in another run.
    struct Setting {
        std::string command;
        Json arguments;
        int lastId = 0; ///< Before its own.
    };

    Json answer(const std::string& command, const Json& arguments);
    Json initialize(const Json& arguments);
    Json launch(const Json& arguments);
    Json restart(const Json& arguments);
    /// Goes where `launch` says, in a new target or else in the present one.
    void open(const Json& arguments, bool isNew);
    Json set(const std::string& command, const Json& arguments);
    /// Makes the settings so far in a new target.
    void catchUp();
    void start();
    /// Makes a move that may take long, prints what it passes from that record on, and announces the stop.
    void travel(std::uint64_t from, const std::function<void()>& move);
    void noticeNewRun();
    Json move(Motion motion, Direction direction, const Json& arguments);
    Json why(const Json& arguments, const std::string& name);
    Json goTo(const Json& arguments);
    Json switchDpu(const std::string& dpu);
    /// Puts a target in the place of the present one.
    void adopt(std::unique_ptr<Target> target);
    Json exceptionInfo();
    void announceStop();
    void emit(const char* event, const Json& body = Json::object());

    Editor editor_;
    Console console_;
    std::stop_token leaving_, interrupt_;
    int lineOrigin_ = 1, columnOrigin_ = 1;
    std::map<std::string, Setting> settings_;
    int lastBreakpoint_ = 0;
    Json launched_;       ///< The arguments that the target was opened with.
    Json outdatedRecord_; ///< The `record` of a run that has been replaced.
    bool isConfigured_ = false, startsStopped_ = false, hasToldOfNewRun_ = false, hasSwitched_ = false;
    std::function<void()> afterAnswer_;
    std::unique_ptr<Target> target_;
    std::optional<BreakpointRequests> breakpoints_;
    std::optional<Inspection> inspection_;
};

} // namespace dpucheck::dap
