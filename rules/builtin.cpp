#include "rules/builtin.h"

#include "rules/rule_reader.h"

#include <algorithm>

namespace dpucheck {

std::vector<Rule> readBuiltinRules(Mistakes& mistakes) {
    const std::vector<std::pair<std::string_view, std::string_view>> embedded = {
#include "builtin_rules.inc"
    };
    std::vector<Rule> rules;
    Compiler compiler(mistakes);
    RuleReader reader(rules, compiler, mistakes);
    std::vector<YamlNode::Pointer> roots;
    for (const auto& [name, text] : embedded) {
        const std::size_t split = std::min(text.find("\n---\n"), text.size());
        auto file = std::make_shared<YamlFile>(std::filesystem::path("rules/builtin") / name,
                                               std::string(text.substr(0, split + 1)));
        file->builtin = true;
        const std::size_t first = rules.size();
        for (const YamlNode::Entry& entry : roots.emplace_back(parseYaml(file, mistakes))->entries)
            reader.read(*entry.key, *entry.value);
        for (std::size_t i = first; i < rules.size(); ++i)
            rules[i].docsYaml = text.substr(split);
    }
    reader.checkReferences();
    std::ranges::sort(rules, {}, &Rule::id);
    return rules;
}

} // namespace dpucheck
