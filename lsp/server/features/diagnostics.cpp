#include "server/features/diagnostics.h"

#include "adapters/report/phrases.h"
#include "base/text.h"
#include "server/workspace/paths.h"

#include <algorithm>

namespace dpucheck::server {
namespace {

namespace fs = std::filesystem;

/// "`factors`, offset 20, element 5: 4 bytes of WRAM at 0xec".
std::string objectPhrase(const rules::Subject& subject) {
    std::string phrase = subject.object.empty() ? "" : base::concat('`', subject.object, '`');
    if (subject.offset)
        phrase += base::concat(phrase.empty() ? "" : ", ", "offset ", *subject.offset);
    if (subject.index)
        phrase += base::concat(", element ", *subject.index);
    if (!subject.space.empty())
        phrase += base::concat(phrase.empty() ? "" : ": ", base::counted(subject.size, "byte"), " of ",
                               subject.space == "mram" ? "MRAM" : "WRAM", " at ", base::hex(subject.address));
    return phrase;
}

std::string lineLabel(const rules::Location& location, const Spot& spot) {
    return base::concat(location.file, ':', spot.range.start.line + 1);
}

class Placer {
public:
    Placer(const Outcome& outcome, Sources& sources) : outcome_(outcome), sources_(sources) {}

    Diagnostic place(const rules::Mistake& mistake) { return diagnosticOf(mistake, locate(locationOf(mistake))); }

    Diagnostic place(const rules::Finding& finding) {
        using Kind = Diagnostic::Related::Kind;
        Diagnostic diagnostic{.severity = finding.severity,
                              .code = finding.rule,
                              .message = finding.message,
                              .help = finding.help,
                              .fix = finding.fix,
                              .count = finding.count,
                              .tasklets = finding.tasklets,
                              .dpus = finding.dpus,
                              .project = outcome_.project,
                              .label = finding.label,
                              .object = objectPhrase(finding.subject),
                              .occurrences = adapters::countPhrase(finding)};
        for (const rules::Finding::Value& value : finding.values)
            diagnostic.values +=
                base::concat(diagnostic.values.empty() ? "`" : ", `", value.name, " = ", value.text, '`');
        if (finding.location.file.empty())
            placeOnTrace(finding, diagnostic);
        else
            diagnostic.spot = locate(finding.location);
        for (const rules::Finding::Related& related : finding.related)
            relate(diagnostic, {related.isDeclaration ? Kind::Declaration : Kind::Note, related.message},
                   related.location);
        for (const rules::Finding::Frame& frame : finding.stack) {
            if (!diagnostic.stack.empty())
                relate(diagnostic, {Kind::Caller, base::concat("called from `", frame.function, "`")}, frame.location);
            Diagnostic::Frame placed{
                .function = frame.function, .address = frame.address, .label = base::hex(frame.address)};
            if (!frame.location.file.empty()) {
                placed.spot = locate(frame.location);
                placed.label = lineLabel(frame.location, *placed.spot);
            }
            diagnostic.stack.push_back(std::move(placed));
        }
        return diagnostic;
    }

    bool isIgnored(const rules::Finding& finding) {
        return !finding.location.file.empty() && !finding.isUnusedSuppression &&
               sources_.isIgnored(fileOf(finding.location.file), finding.location, finding.rule);
    }

    const fs::path& fileOf(const std::string& name) {
        const auto [found, isNew] = files_.try_emplace(name);
        if (isNew)
            found->second = resolved(outcome_.project / name);
        return found->second;
    }

private:
    Spot locate(const rules::Location& location) { return sources_.locate(fileOf(location.file), location); }

    void placeOnTrace(const rules::Finding& finding, Diagnostic& diagnostic) {
        const auto trace = outcome_.traceOfRule.find(finding.rule);
        diagnostic.spot.uri = sources_.uri(trace == outcome_.traceOfRule.end() ? outcome_.project : trace->second);
        if (!finding.stack.empty())
            diagnostic.message += base::concat(" (in `", finding.stack.front().function, "` at ",
                                               base::hex(finding.stack.front().address), ")");
    }

    void relate(Diagnostic& diagnostic, Diagnostic::Related related, const rules::Location& location) {
        if (location.file.empty()) {
            diagnostic.notes.push_back(std::move(related.message));
            return;
        }
        related.spot = locate(location);
        related.label = lineLabel(location, related.spot);
        diagnostic.related.push_back(std::move(related));
    }

    const Outcome& outcome_;
    Sources& sources_;
    std::map<std::string, fs::path> files_;
};

} // namespace

rules::Location locationOf(const rules::Mistake& mistake) {
    return {mistake.file, mistake.line, mistake.column, mistake.line, mistake.endColumn};
}

Diagnostic diagnosticOf(const rules::Mistake& mistake, Spot spot) {
    return {.spot = std::move(spot), .code = std::string(kMistakeCode), .message = mistake.message};
}

void rebase(const Outcome& outcome, Sources& sources) {
    Placer placer(outcome, sources);
    for (const rules::Mistake& mistake : outcome.mistakes)
        sources.rebase(placer.fileOf(mistake.file));
    if (outcome.isNewRun)
        sources.rebase(outcome.project);
    for (const rules::Finding& finding : outcome.findings)
        if (outcome.isNewRun && !finding.location.file.empty())
            sources.rebase(placer.fileOf(finding.location.file));
}

std::size_t appendDiagnostics(const Outcome& outcome, Sources& sources, std::vector<Diagnostic>& diagnostics) {
    Placer placer(outcome, sources);
    const std::size_t others = diagnostics.size();
    const auto append = [&](Diagnostic diagnostic) {
        if (std::count(diagnostics.begin(), diagnostics.begin() + others, diagnostic) == 0)
            diagnostics.push_back(std::move(diagnostic));
    };
    for (const rules::Mistake& mistake : outcome.mistakes)
        append(placer.place(mistake));
    std::size_t shown = 0;
    for (const rules::Finding& finding : outcome.findings) {
        if (placer.isIgnored(finding))
            continue;
        append(placer.place(finding));
        ++shown;
    }
    return shown;
}

} // namespace dpucheck::server
