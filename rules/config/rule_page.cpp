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

std::string asOneLine(std::string text) {
    std::ranges::replace(text, '\n', ' ');
    return text.erase(text.find_last_not_of(' ') + 1) + '\n';
}

std::string conditionOf(const Rule& rule, const Trigger& trigger) {
    std::string text = base::concat("```yaml\nevent: ", nameOf(trigger.event), '\n');
    if (!trigger.whenText.empty())
        text += "when: " + asOneLine(trigger.whenText);
    const bool several = trigger.unlessTexts.size() > 1;
    text += several ? "unless:\n" : "";
    for (const std::string& exception : trigger.unlessTexts)
        text += (several ? "  - " : "unless: ") + asOneLine(exception);
    if (rule.minCount > 1)
        text += base::concat("min-count: ", rule.minCount, '\n');
    if (!rule.enabled || trigger.escalations.empty())
        return base::concat(text, "severity: ", rule.enabled ? nameOf(rule.severity) : "off", "\n```\n");
    text += "severity:\n";
    for (const Trigger::Escalation& escalation : trigger.escalations)
        text +=
            base::concat("  - when: ", asOneLine(escalation.whenText), "    then: ", nameOf(escalation.severity), '\n');
    return base::concat(text, "  - ", nameOf(rule.severity), "\n```\n");
}

std::string conditionSection(const Rule& rule) {
    std::string text = "\n## Condition\n\n" + conditionOf(rule, rule.triggers.front());
    if (rule.triggers.size() > 1)
        text += "\nUnless your config replaces that `when`, the rule also reports:\n";
    for (std::size_t index = 1; index < rule.triggers.size(); ++index)
        text += '\n' + conditionOf(rule, rule.triggers[index]);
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
