#include "adapters/report/github_report.h"

#include "adapters/report/phrases.h"
#include "adapters/report/terminal.h"
#include "engine/text.h"

#include <algorithm>

namespace dpucheck {
namespace {

/// The runner undoes these escapes and no others; the remaining control characters become stand-ins.
std::string commandText(std::string_view text, bool isProperty) {
    std::string escaped;
    for (const char letter : text) {
        switch (letter) {
        case '%': escaped += "%25"; break;
        case '\r': escaped += "%0D"; break;
        case '\n': escaped += "%0A"; break;
        case ':': escaped += isProperty ? "%3A" : ":"; break;
        case ',': escaped += isProperty ? "%2C" : ","; break;
        default: escaped += letter;
        }
    }
    return printable(escaped);
}

std::string annotation(Severity severity, const Location& at, std::string_view title, std::string_view message) {
    std::string out = concat("::", severity >= Severity::Warning ? nameOf(severity) : "notice", ' ');
    if (!at.file.empty())
        out += concat("file=", commandText(at.file, true), ',');
    if (!at.file.empty() && at.line != 0) {
        out += concat("line=", at.line, ",endLine=", std::max(at.line, at.endLine), ',');
        // GitHub takes columns only within one line.
        if (at.column != 0 && at.endLine <= at.line)
            out += concat("col=", at.column, ",endColumn=", std::max(at.column, at.endColumn), ',');
    }
    return concat(out, "title=", commandText(title, true), "::", commandText(message, false), '\n');
}

std::string annotationBody(const Finding& finding) {
    std::string body = finding.message;
    for (const Finding::Related& related : finding.related)
        body +=
            concat('\n', related.location.file.empty() ? "note" : placePhrase(related.location), ": ", related.message);
    for (const auto phrase : {valuesPhrase, stackPhrase, countPhrase})
        if (const std::string line = phrase(finding); !line.empty())
            body += concat('\n', line);
    if (!finding.help.empty())
        body += concat("\nhelp: ", finding.help);
    return body;
}

} // namespace

std::string githubReport(const Report& report, Checkout checkout) {
    std::string out;
    // GitHub shows only the first few annotations of a step, and these must be among them.
    for (const Problem& problem : report.problems) {
        const bool isNote = problem.kind == Problem::Kind::Note;
        out += annotation(isNote ? Severity::Info : Severity::Error, {},
                          isNote ? "dpucheck" : "dpucheck could not check everything",
                          concat(problem.file, problem.file.empty() ? "" : ": ", problem.message));
    }
    for (const Finding& finding : report.findings)
        out += annotation(finding.severity, checkout.locate(finding.location), finding.rule, annotationBody(finding));
    return concat(out, summaryPhrase(report), '\n');
}

} // namespace dpucheck
