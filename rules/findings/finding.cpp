#include "rules/findings/finding.h"

namespace dpucheck::rules {
namespace {

constexpr std::array<std::string_view, 4> kSeverityNames = {"hint", "info", "warning", "error"};

} // namespace

bool Location::contains(const Location& other) const {
    return file == other.file && std::pair(line, column) <= std::pair(other.line, other.column) &&
           std::pair(endLine, endColumn) >= std::pair(other.endLine, other.endColumn);
}

void Finding::forEachLocation(const std::function<void(Location&)>& visit) {
    visit(location);
    for (std::vector<Frame>* frames : {&stack, &host.stack})
        for (Frame& frame : *frames)
            visit(frame.location);
    for (Related& note : related)
        visit(note.location);
    for (Moment& moment : history)
        visit(moment.location);
}

std::string_view nameOf(Severity severity) {
    return kSeverityNames.at(static_cast<std::size_t>(severity));
}

std::optional<Severity> severityNamed(std::string_view name) {
    for (std::size_t level = 0; level < kSeverityNames.size(); ++level)
        if (kSeverityNames[level] == name)
            return static_cast<Severity>(level);
    return std::nullopt;
}

} // namespace dpucheck::rules
