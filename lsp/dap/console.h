#pragma once

#include "dap/target.h"

namespace dpucheck::dap {

/// What goes to the editor's Debug Console.
class Console {
public:
    /// `output` sends the body of an `output` event.
    explicit Console(std::function<void(const Json&)> output) : output_(std::move(output)) {}

    void say(const std::string& text) const;
    /// An editor shows it even while the console is closed.
    void warn(const std::string& text) const;
    /// What the program and the log points have said between that record and the stop.
    void catchUp(Target& target, std::uint64_t from, int lineOrigin, const std::stop_token& interrupt) const;

private:
    std::function<void(const Json&)> output_;
};

} // namespace dpucheck::dap
