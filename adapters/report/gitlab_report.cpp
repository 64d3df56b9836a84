#include "adapters/report/gitlab_report.h"

#include "adapters/report/phrases.h"
#include "adapters/report/text/terminal.h"
#include "adapters/source/placing/fingerprint.h"
#include "base/text.h"

#include <nlohmann/json.hpp>

namespace dpucheck::adapters {

std::string gitlabReport(const rules::Report& report, Checkout checkout) {
    using Issue = nlohmann::ordered_json;
    constexpr std::array<std::string_view, 4> kSeverities = {"info", "info", "minor", "major"};
    Issue issues = Issue::array();
    std::map<std::string, unsigned> uses; // GitLab shows one issue for each fingerprint.
    const auto add = [&](std::string_view check, const std::string& text, std::string_view severity,
                         const rules::Location& place, const std::string& fingerprint) {
        const rules::Location at = checkout.locate(place);
        const std::string path = at.file.empty() ? "." : at.file, unique = digestOf({path, fingerprint});
        issues.push_back(
            {{"type", "issue"},
             {"check_name", check},
             {"description", printable(text)},
             {"categories", {"Bug Risk"}},
             {"fingerprint", digestOf({unique, base::concat(uses[unique]++)})},
             {"severity", severity},
             {"location",
              {{"path", path},
               {"lines", {{"begin", std::max(at.line, 1U)}, {"end", std::max({at.line, at.endLine, 1U})}}}}}});
    };
    for (const rules::Problem& problem : report.problems) {
        const bool isNote = problem.kind == rules::Problem::Kind::Note;
        add(isNote ? "dpucheck" : "could-not-check", problem.line(),
            isNote ? kSeverities.at(static_cast<std::size_t>(problem.severity())) : "blocker",
            {problem.isAboutHost() ? "" : problem.file, problem.lineInFile}, problem.message);
    }
    for (const rules::Finding& finding : report.findings)
        add(finding.rule, headlinePhrase(finding), kSeverities.at(static_cast<std::size_t>(finding.severity)),
            finding.nearestFile(), finding.fingerprint);
    return issues.dump(2, ' ', true, Issue::error_handler_t::replace) + '\n';
}

} // namespace dpucheck::adapters
