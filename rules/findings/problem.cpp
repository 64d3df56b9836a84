#include "rules/findings/problem.h"

#include "base/text.h"
#include "rules/findings/finding.h"

namespace dpucheck::rules {

std::string Problem::place() const {
    return lineInFile == 0 ? file : base::concat(file, ':', lineInFile);
}

std::string Problem::line() const {
    return file.empty() ? message : base::concat(place(), ": ", message);
}

std::string Problem::lineInEditor() const {
    return inEditor.empty() ? line() : Problem{kind, file, inEditor, cause, lineInFile}.line();
}

Severity Problem::severity() const {
    return kind != Kind::Note ? Severity::Error : cause == Cause::ConfigWarning ? Severity::Warning : Severity::Info;
}

std::string_view Problem::title() const {
    return severity() == Severity::Info ? "note" : nameOf(severity());
}

bool Problem::isAboutHost() const {
    constexpr std::array kCauses{Cause::HostFailed,     Cause::TimedOut,    Cause::LeftProcesses,
                                 Cause::StoppedOnError, Cause::Interrupted, Cause::UncoveredImport,
                                 Cause::NoSchedules,    Cause::RunUnderWay, Cause::RunDied,
                                 Cause::LostTrace,      Cause::QueuedCalls};
    return std::ranges::count(kCauses, cause) != 0;
}

Problem advised(Problem problem, std::string_view advice, std::string_view adviceInEditor) {
    problem.inEditor = base::concat(problem.message, "; ", adviceInEditor);
    problem.message += base::concat("; ", advice);
    return problem;
}

} // namespace dpucheck::rules
