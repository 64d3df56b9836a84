#include "server/diagnostics.h"

#include "engine/text.h"
#include "server/uri.h"

#include <algorithm>

namespace dpucheck {
namespace {

namespace fs = std::filesystem;

class Placer {
public:
    Placer(const Outcome& outcome, Sources& sources) : outcome_(outcome), sources_(sources) {}

    Diagnostic place(const Mistake& mistake) {
        return {.spot = locate({mistake.file, mistake.line, mistake.column, mistake.line, mistake.endColumn}),
                .code = "config",
                .message = mistake.message};
    }

    Diagnostic place(const Finding& finding) {
        Diagnostic diagnostic{.severity = finding.severity,
                              .code = finding.rule,
                              .message = finding.message,
                              .help = finding.help,
                              .count = finding.count,
                              .tasklets = finding.tasklets,
                              .dpus = finding.dpus};
        if (finding.location.file.empty())
            placeOnTrace(finding, diagnostic);
        else
            diagnostic.spot = locate(finding.location);
        for (const Finding::Related& related : finding.related)
            relate(diagnostic, related.message, related.location);
        for (const Finding::Frame& frame : finding.stack) {
            if (!diagnostic.stack.empty())
                relate(diagnostic, concat("called from `", frame.function, "`"), frame.location);
            diagnostic.stack.push_back({.function = frame.function, .address = frame.address});
            if (!frame.location.file.empty())
                diagnostic.stack.back().spot = locate(frame.location);
        }
        return diagnostic;
    }

    const fs::path& fileOf(const std::string& name) {
        const auto [found, isNew] = files_.try_emplace(name);
        if (isNew)
            found->second = resolved(outcome_.project / name);
        return found->second;
    }

private:
    Spot locate(const Location& location) { return sources_.locate(fileOf(location.file), location); }

    void placeOnTrace(const Finding& finding, Diagnostic& diagnostic) {
        const auto trace = outcome_.traceOfRule.find(finding.rule);
        diagnostic.spot.uri = sources_.uri(trace == outcome_.traceOfRule.end() ? outcome_.project : trace->second);
        if (!finding.stack.empty())
            diagnostic.message +=
                concat(" (in `", finding.stack.front().function, "` at ", hex(finding.stack.front().address), ")");
    }

    void relate(Diagnostic& diagnostic, std::string message, const Location& location) {
        if (location.file.empty()) {
            diagnostic.message += concat("\nnote: ", message);
            return;
        }
        const Spot spot = locate(location);
        diagnostic.related.push_back({std::move(message), spot, concat(location.file, ':', spot.range.start.line + 1)});
    }

    const Outcome& outcome_;
    Sources& sources_;
    std::map<std::string, fs::path> files_;
};

} // namespace

void rebase(const Outcome& outcome, Sources& sources) {
    Placer placer(outcome, sources);
    for (const Mistake& mistake : outcome.mistakes)
        sources.rebase(placer.fileOf(mistake.file));
    if (outcome.isNewRun)
        sources.rebase(outcome.project);
    for (const Finding& finding : outcome.findings)
        if (outcome.isNewRun && !finding.location.file.empty())
            sources.rebase(placer.fileOf(finding.location.file));
}

void appendDiagnostics(const Outcome& outcome, Sources& sources, std::vector<Diagnostic>& diagnostics) {
    Placer placer(outcome, sources);
    const std::size_t others = diagnostics.size();
    const auto append = [&](Diagnostic diagnostic) {
        if (std::count(diagnostics.begin(), diagnostics.begin() + others, diagnostic) == 0)
            diagnostics.push_back(std::move(diagnostic));
    };
    for (const Mistake& mistake : outcome.mistakes)
        append(placer.place(mistake));
    for (const Finding& finding : outcome.findings)
        append(placer.place(finding));
}

} // namespace dpucheck
