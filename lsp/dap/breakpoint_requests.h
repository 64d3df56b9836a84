#pragma once

#include "dap/inspection.h"

namespace dpucheck::dap {

/// Answers the requests that set breakpoints. One that cannot be set is returned unverified, with the reason.
class BreakpointRequests {
public:
    /// Each breakpoint takes the number after `lastId`.
    BreakpointRequests(Target& target, int lineOrigin, int& lastId)
        : target_(target), lineOrigin_(lineOrigin), lastId_(lastId) {}

    Json setLines(const Json& arguments);
    Json setFunctions(const Json& arguments);
    Json describeData(const Json& arguments, Inspection& inspection);
    Json setData(const Json& arguments);
    Json setInstructions(const Json& arguments);

private:
    /// `make` may add to the answer, and throws Error.
    Json replace(const std::string& group, const Json& wishes,
                 const std::function<debug::Breakpoint(const Json& wish, Json& answer)>& make);

    Target& target_;
    int lineOrigin_;
    int& lastId_;
    std::map<std::string, debug::Watch> watches_;
};

/// A name for the breakpoints of a source.
std::string groupOf(const Json& source);

} // namespace dpucheck::dap
