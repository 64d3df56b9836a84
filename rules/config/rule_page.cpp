#include "rules/config/rule_page.h"

#include "base/text.h"
#include "rules/fields/fields.h"

namespace dpucheck::rules {
namespace {

std::string endingLine(const std::string& text) {
    return text.ends_with('\n') ? text : text + '\n';
}

std::string codeSection(std::string_view title, const std::string& code) {
    return code.empty() ? "" : base::concat("\n## ", title, "\n\n```c\n", endingLine(code), "```\n");
}

std::string conditionSection(const Rule& rule) {
    std::string text = base::concat("\n## Condition\n\n```yaml\nevent: ", nameOf(rule.triggers.front().event), '\n');
    if (!rule.whenText.empty())
        text += base::concat("when: ", endingLine(rule.whenText));
    const bool several = rule.unlessTexts.size() > 1;
    text += several ? "unless:\n" : "";
    for (const std::string& exception : rule.unlessTexts)
        text += base::concat(several ? "  - " : "unless: ", endingLine(exception));
    if (rule.minCount > 1)
        text += base::concat("min-count: ", rule.minCount, '\n');
    text += base::concat("severity: ", rule.enabled ? nameOf(rule.severity) : "off", "\n```\n");
    for (std::size_t i = 1; i < rule.triggers.size(); ++i)
        text += base::concat("\nIt also judges `", nameOf(rule.triggers[i].event),
                             "` events, unless `when` is replaced.\n");
    return text;
}

} // namespace

std::string pageOf(const Rule& rule) {
    const RuleDocs docs = rule.docs();
    std::string page = base::concat("# ", rule.id, '\n');
    for (const std::string& paragraph : {docs.summary, docs.explanation})
        if (!paragraph.empty())
            page += base::concat('\n', endingLine(paragraph));
    return page + codeSection("Faulty", docs.example) + codeSection("Repaired", docs.repair) + conditionSection(rule);
}

} // namespace dpucheck::rules
