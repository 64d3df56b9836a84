#include "adapters/report/github_report.h"

#include "adapters/report/phrases.h"
#include "adapters/report/text/terminal.h"
#include "base/text.h"

#include <algorithm>

namespace dpucheck::adapters {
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

std::string annotation(rules::Severity severity, const rules::Location& at, std::string_view title,
                       std::string_view message) {
    std::string out =
        base::concat("::", severity >= rules::Severity::Warning ? rules::nameOf(severity) : "notice", ' ');
    if (!at.file.empty())
        out += base::concat("file=", commandText(at.file, true), ',');
    if (!at.file.empty() && at.line != 0) {
        out += base::concat("line=", at.line, ",endLine=", std::max(at.line, at.endLine), ',');
        // GitHub takes columns only within one line.
        if (at.column != 0 && at.endLine <= at.line)
            out += base::concat("col=", at.column, ",endColumn=", std::max(at.column, at.endColumn), ',');
    }
    return base::concat(out, "title=", commandText(title, true), "::", commandText(message, false), '\n');
}

} // namespace

std::string githubReport(const rules::Report& report, Checkout checkout) {
    std::string out;
    // GitHub shows only the first few annotations of a step, and these must be among them.
    for (const rules::Problem& problem : report.problems) {
        const bool isNote = problem.kind == rules::Problem::Kind::Note;
        out += annotation(problem.severity(),
                          problem.lineInFile == 0 ? rules::Location()
                                                  : checkout.locate({problem.file, problem.lineInFile}),
                          isNote ? "dpucheck" : "dpucheck could not check everything", problem.line());
    }
    for (const rules::Finding& finding : report.findings)
        out += annotation(finding.severity, checkout.locate(finding.location), finding.rule, detailsPhrase(finding));
    return base::concat(out, summaryPhrase(report), '\n');
}

} // namespace dpucheck::adapters
