#include "adapters/report/junit_report.h"

#include "adapters/report/phrases.h"
#include "adapters/report/text/terminal.h"
#include "base/text.h"

namespace dpucheck::adapters {

namespace {

/// XML has no way to write most control characters, nor U+FFFE and U+FFFF.
std::string xmlText(std::string_view text) {
    static const std::map<std::string_view, std::string_view> kEscapes = {
        {"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"\xef\xbf\xbe", "?"}, {"\xef\xbf\xbf", "?"}};
    std::string escaped;
    for (std::size_t begin = 0, end = 0; begin <= text.size(); begin = end + 1) {
        end = std::min(text.find('\n', begin), text.size());
        escaped += begin == 0 ? "" : "&#10;";
        for (const Glyph& glyph : glyphsOf(text.substr(begin, end - begin))) {
            const auto escape = kEscapes.find(glyph.text);
            escaped += escape == kEscapes.end() ? glyph.text : escape->second;
        }
    }
    return escaped;
}

class JunitSuite {
public:
    /// `verdict` is the name of an element, or empty for a case that passes.
    void add(std::string_view group, const std::string& name, std::string_view verdict, std::string_view message,
             std::string_view details) {
        // Viewers show one case for each name.
        const unsigned use = ++uses_[name];
        ++verdicts_[std::string(verdict)];
        ++tests_;
        cases_ += base::concat(R"(    <testcase classname=")", xmlText(group), R"(" name=")", xmlText(name),
                               use == 1 ? "" : base::concat(" (", use, ')'), "\" time=\"0\">\n");
        if (verdict.empty())
            cases_ += base::concat("      <system-out>", xmlText(details), "</system-out>\n");
        else
            cases_ += base::concat("      <", verdict, R"( type=")", xmlText(group), R"(" message=")", xmlText(message),
                                   "\">", xmlText(details), "</", verdict, ">\n");
        cases_ += "    </testcase>\n";
    }

    std::string text() {
        const std::string counts = base::concat(R"(name="dpucheck" tests=")", tests_, R"(" failures=")",
                                                verdicts_["failure"], R"(" errors=")", verdicts_["error"], '"');
        return base::concat("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites ", counts, ">\n  <testsuite ",
                            counts, " skipped=\"0\" time=\"0\">\n", cases_, "  </testsuite>\n</testsuites>\n");
    }

private:
    std::string cases_;
    std::map<std::string, unsigned> uses_, verdicts_;
    unsigned tests_ = 0;
};

} // namespace

std::string junitReport(const rules::Report& report, Checkout checkout,
                        const std::function<bool(const rules::Finding&)>& fails) {
    JunitSuite suite;
    std::string remarks = summaryPhrase(report);
    for (const rules::Problem& problem : report.problems) {
        if (problem.kind == rules::Problem::Kind::Note)
            remarks += base::concat('\n', problem.title(), ": ", problem.line());
        else
            suite.add("could-not-check", problem.file.empty() ? "the run" : problem.place(), "error", problem.message,
                      problem.line());
    }
    for (const rules::Finding& finding : report.findings) {
        const std::string place = placePhrase(checkout.locate(finding.nearestFile()));
        suite.add(finding.rule, base::concat(finding.rule, " at ", place), fails(finding) ? "failure" : "",
                  finding.message,
                  base::concat(place, ": ", rules::nameOf(finding.severity), ": ", detailsPhrase(finding)));
    }
    suite.add("dpucheck", "everything was checked", report.complete() ? "" : "error", summaryPhrase(report), remarks);
    return suite.text();
}

} // namespace dpucheck::adapters
