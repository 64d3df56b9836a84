#pragma once

#include "rules/config/config.h"
#include "rules/findings/report.h"

#include <map>

namespace dpucheck::server {

struct Status {
    /// Of several folders, the one with the last of these speaks for all.
    enum class State : std::uint8_t { NoTrace, Clean, Findings, CouldNotCheck, Checking };

    State state = State::Checking;
    std::string message;
    std::size_t findings = 0;
    /// What else the message of `Clean` and `Findings` is made from.
    std::size_t traces = 0;
    std::string remark;

    /// Comments have been added or removed since the check.
    void recount(std::size_t count);
    bool operator==(const Status&) const = default;
};

/// All that the user is to see of one workspace folder.
struct Outcome {
    std::filesystem::path project;        ///< What the files of findings and mistakes are relative to.
    std::vector<rules::Finding> findings; ///< Those that comments silenced too, since a comment may be removed.
    rules::Profile profile;
    std::vector<rules::Problem> problems;
    std::vector<rules::Mistake> mistakes;
    std::map<std::string, std::filesystem::path> traceOfRule; ///< For findings that have no source file.
    Status status;
    bool isNewRun = false; ///< A trace was written, as opposed to judged again.
};

/// Takes the report of one trace into the sum of a folder. Of a trace that is still being written only the findings
/// count, and of one from an older build nothing does.
class OutcomeBuilder {
public:
    OutcomeBuilder(std::filesystem::path project, std::vector<rules::Mistake> mistakes);

    void add(const std::filesystem::path& trace, rules::Report report, bool isBeingWritten);
    /// `conclude` is Checker::conclude.
    Outcome finish(const std::function<void(rules::Report&)>& conclude) &&;

private:
    Status status(const rules::Report& report) const;

    Outcome outcome_;
    rules::Report sum_;
    std::vector<rules::Problem> stale_;
    std::size_t settled_ = 0;
    std::size_t growing_ = 0;
};

} // namespace dpucheck::server
