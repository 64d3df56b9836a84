#include "server/features/diagnostics.h"

#include "adapters/report/phrases.h"
#include "base/text.h"
#include "server/features/comment_hints.h"
#include "server/text/paths.h"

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
    if (subject.dma && subject.space == "mram" && subject.dma->wram % 8 != 0 && subject.dma->mram % 8 == 0)
        return base::concat("the WRAM buffer at ", base::hex(subject.dma->wram), ", for ", phrase);
    return phrase;
}

std::string lineLabel(const rules::Location& location, const Spot& spot) {
    return base::concat(location.file, ':', spot.range.start.line + 1);
}

class Placer {
public:
    Placer(const Outcome& outcome, Sources& sources) : outcome_(outcome), sources_(sources) {}

    Diagnostic place(const rules::Finding& finding) {
        using Kind = Diagnostic::Related::Kind;
        Diagnostic diagnostic{.isFinding = !finding.isAdvice,
                              .severity = finding.severity,
                              .code = finding.rule,
                              .message = adapters::headlinePhrase(finding),
                              .help = finding.help,
                              .fix = finding.fix,
                              .count = finding.count,
                              .tasklets = finding.tasklets,
                              .dpus = finding.dpus,
                              .project = outcome_.project,
                              .config = finding.config ? finding.config : outcome_.config,
                              .hidesOthers = outcome_.report.hiders.contains(finding.rule),
                              .first = finding.first,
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
        diagnostic.stale = stalenessOf(finding, diagnostic);
        return diagnostic;
    }

    bool isIgnored(const rules::Finding& finding, const Range& range) {
        return finding.location.line != 0 && !finding.isUnusedSuppression &&
               std::ranges::any_of(sources_.ignoreComments(fileOf(finding.location.file)), [&](const auto& comment) {
                   return comment.silences(finding.rule, range.start.line + 1, range.end.line + 1);
               });
    }

    const fs::path& fileOf(const std::string& name) {
        const auto [found, isNew] = files_.try_emplace(name);
        if (isNew)
            found->second = resolved(outcome_.project / name);
        return found->second;
    }

private:
    Spot locate(const rules::Location& location) { return sources_.locate(fileOf(location.file), location); }

    /// A change to a declaration may be the repair, wherever on its line it is. One to a caller is not.
    Diagnostic::Stale stalenessOf(const rules::Finding& finding, const Diagnostic& placed) const {
        using Kind = Diagnostic::Related::Kind;
        const auto matters = [](const Diagnostic::Related& related) {
            return related.kind != Kind::Caller &&
                   related.spot.edited >= (related.kind == Kind::Declaration ? Edited::OnItsLine : Edited::BesideIt);
        };
        if (finding.isMisplaced || placed.spot.edited >= Edited::BesideIt ||
            std::ranges::any_of(placed.related, matters))
            return Diagnostic::Stale::Edited;
        if (finding.isOfEarlierRun)
            return Diagnostic::Stale::EarlierRun;
        return outcome_.mistakes.empty() && !outcome_.report.has(rules::Problem::Cause::ConfigMistake)
                   ? Diagnostic::Stale::No
                   : Diagnostic::Stale::BadConfig;
    }

    void placeOnTrace(const rules::Finding& finding, Diagnostic& diagnostic) {
        diagnostic.spot.uri =
            sources_.uri(finding.first.trace.empty() ? fileOf(finding.program) : fs::path(finding.first.trace));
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

/// Of one bug that several runs or projects have found, the newest sight stays.
void addOnce(Diagnostic diagnostic, std::vector<Diagnostic>& diagnostics) {
    const auto same = std::ranges::find_if(diagnostics, [&](const Diagnostic& other) {
        const bool isUnderlined = other.count != 0 && other.spot.range.start != other.spot.range.end;
        return other.code == diagnostic.code && other.spot.range == diagnostic.spot.range &&
               other.spot.uri == diagnostic.spot.uri && (isUnderlined || other.message == diagnostic.message);
    });
    if (same == diagnostics.end())
        diagnostics.push_back(std::move(diagnostic));
    else if (same->stale != Diagnostic::Stale::No && diagnostic.stale == Diagnostic::Stale::No)
        *same = std::move(diagnostic);
}

} // namespace

Diagnostic diagnosticOf(const rules::Mistake& mistake, rules::Severity severity, const fs::path& file,
                        Sources& sources) {
    return {.spot = sources.locate(file, {mistake.file, mistake.line, mistake.column, mistake.line, mistake.endColumn}),
            .severity = severity,
            .code = std::string(kMistakeCode),
            .message = mistake.message};
}

void appendDiagnostics(const Outcome& outcome, const DraftOf& draftOf, Sources& sources,
                       std::vector<Diagnostic>& diagnostics) {
    Placer placer(outcome, sources);
    const bool isSound = outcome.mistakes.empty();
    for (const rules::Mistake& mistake : isSound ? outcome.config->warnings : outcome.mistakes)
        addOnce(diagnosticOf(mistake, isSound ? rules::Severity::Warning : rules::Severity::Error,
                             placer.fileOf(mistake.file), sources),
                diagnostics);

    const auto show = [&](const rules::Finding& finding) {
        const rules::Config* draft = draftOf(finding.config ? finding.config->folder : outcome.project);
        if (draft && !finding.isUnusedSuppression && draft->silencesAll(finding.rule))
            return;
        Diagnostic placed = placer.place(finding);
        const bool isOutdatedHint = finding.isUnusedSuppression && placed.spot.edited == Edited::Itself;
        if (!isOutdatedHint && !placer.isIgnored(finding, placed.spot.range))
            addOnce(std::move(placed), diagnostics);
    };
    for (const rules::Finding& finding : outcome.report.findings)
        if (!finding.isUnusedSuppression || !isProgramSource(finding.location.file))
            show(finding);
    for (const rules::Finding& finding : outcome.report.silenced) // Its comment may have been removed.
        if (finding.silence == rules::Silence::Comment && finding.count >= finding.minCount)
            show(finding);
    const rules::Config* draft = draftOf(outcome.project);
    std::ranges::for_each(hintsOnComments(outcome, draft ? *draft : *outcome.config, sources), show);
}

} // namespace dpucheck::server
