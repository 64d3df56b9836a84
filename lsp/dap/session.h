#pragma once

#include "dap/breakpoint_requests.h"

namespace dpucheck::dap {

/// One conversation with an editor. A request that cannot be served is answered with the reason.
class Session {
public:
    /// `leaving` ends the opening of a run.
    Session(std::function<void(const Json&)> send, std::stop_token leaving)
        : send_(std::move(send)), leaving_(std::move(leaving)) {}

    /// Returns whether more may follow.
    bool serve(const Json& request, const std::stop_token& interrupt);

private:
    using Motion = debug::Debugger::Motion;
    using Direction = debug::Debugger::Direction;

    Json answer(const std::string& command, const Json& arguments);
    Json initialize(const Json& arguments);
    Json launch(const Json& arguments);
    /// Keeps a setting that comes before `launch`.
    Json postpone(const std::string& command, const Json& arguments);
    void catchUp();
    void start();
    Json move(Motion motion, Direction direction, const Json& arguments);
    Json why(const Json& arguments, const std::string& name);
    Json exceptionInfo();
    void announceStop();
    void emit(const char* event, const Json& body = Json::object());
    void print(const std::string& text);

    std::function<void(const Json&)> send_;
    std::stop_token leaving_, interrupt_;
    int sequence_ = 0;
    int lineOrigin_ = 1, columnOrigin_ = 1;
    std::vector<std::pair<std::string, Json>> postponed_;
    int postponedBreakpoints_ = 0;
    bool startsStopped_ = false;
    std::function<void()> afterAnswer_;
    std::unique_ptr<Target> target_;
    std::optional<BreakpointRequests> breakpoints_;
    std::optional<Inspection> inspection_;
};

} // namespace dpucheck::dap
