#pragma once

#include "dap/target.h"

namespace dpucheck::dap {

/// Tasklet N is thread N + 1, since editors take 0 for none.
constexpr int kHostThread = 100;
int threadOf(int tasklet);
int taskletOf(int thread);

/// Answers the requests that look at one stop. Its numbers for frames and variables end with it. Throws Error.
class Inspection {
public:
    /// `origin` is the number of the first line and column.
    Inspection(Target& target, int lineOrigin, int columnOrigin)
        : target_(target), lineOrigin_(lineOrigin), columnOrigin_(columnOrigin) {}

    Json threads();
    Json stackTrace(const Json& arguments);
    Json scopes(const Json& arguments);
    Json variables(const Json& arguments);
    Json evaluate(const Json& arguments);
    Json readMemory(const Json& arguments);

    struct Named : debug::NamedDatum {
        std::optional<debug::Frame> frame; ///< In which it was found.
    };
    /// `name` is a variable under `variablesReference`, or else an expression in `frameId`.
    Named lookUp(const Json& arguments, const std::string& name);
    debug::View view();

private:
    /// What a `variablesReference` stands for: a list, or the parts of a value.
    struct Container {
        std::vector<debug::NamedDatum> listed;
        std::optional<debug::NamedDatum> whole;
        std::size_t frame = 1; ///< Its id.
    };

    std::size_t frameIdIn(const Json& arguments) const;
    const Container& containerOf(const Json& arguments) const;
    std::size_t add(Container container);
    Json jsonOfFrame(const debug::Frame& frame, bool isTop);
    /// Where the host's calls are not known, and at the end.
    Json hostFrame();
    Json framesOfCall(const debug::WholeRun::Call& call);
    Json hostStack();
    void place(Json& frame, const rules::Location& location);
    Json describe(const debug::NamedDatum& variable, std::size_t frame, const char* valueKey);

    Target& target_;
    int lineOrigin_, columnOrigin_;
    std::deque<std::optional<debug::Frame>> frames_{1}; ///< The first stands for the host's.
    std::deque<Container> containers_;
};

} // namespace dpucheck::dap
