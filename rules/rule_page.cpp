#include "rules/rule_page.h"

#include "engine/text.h"
#include "rules/fields.h"

namespace dpucheck {
namespace {

std::string endingLine(const std::string& text) {
    return text.ends_with('\n') ? text : text + '\n';
}

std::string codeSection(std::string_view title, const std::string& code) {
    return code.empty() ? "" : concat("\n## ", title, "\n\n```c\n", endingLine(code), "```\n");
}

std::string conditionSection(const Rule& rule) {
    std::string text = concat("\n## Condition\n\n```yaml\nevent: ", nameOf(rule.triggers.front().event), '\n');
    if (!rule.whenText.empty())
        text += concat("when: ", endingLine(rule.whenText));
    const bool several = rule.unlessTexts.size() > 1;
    text += several ? "unless:\n" : "";
    for (const std::string& exception : rule.unlessTexts)
        text += concat(several ? "  - " : "unless: ", endingLine(exception));
    if (rule.minCount > 1)
        text += concat("min-count: ", rule.minCount, '\n');
    text += concat("severity: ", rule.enabled ? nameOf(rule.severity) : "off", "\n```\n");
    for (std::size_t i = 1; i < rule.triggers.size(); ++i)
        text += concat("\nIt also judges `", nameOf(rule.triggers[i].event), "` events, unless `when` is replaced.\n");
    return text;
}

} // namespace

std::string pageOf(const Rule& rule) {
    const RuleDocs docs = rule.docs();
    std::string page = concat("# ", rule.id, '\n');
    for (const std::string& paragraph : {docs.summary, docs.explanation})
        if (!paragraph.empty())
            page += concat('\n', endingLine(paragraph));
    return page + codeSection("Faulty", docs.example) + codeSection("Repaired", docs.repair) + conditionSection(rule);
}

} // namespace dpucheck
