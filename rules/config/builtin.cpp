#include "rules/config/builtin.h"

#include "rules/config/rule_reader.h"
#include "rules/config/simple_yaml.h"

#include <algorithm>

namespace dpucheck::rules {
namespace {

/// In the file of a built-in rule, what follows a `---` line is documentation, which is parsed only when asked for.
std::string_view withoutDocs(std::string_view text) {
    const std::size_t split = text.find("\n---\n");
    return split == std::string_view::npos ? text : text.substr(0, split + 1);
}

} // namespace

std::vector<Rule> readBuiltinRules(Mistakes& mistakes) {
    const std::vector<std::pair<std::string_view, std::string_view>> files = {
#include "builtin_rules.inc"
    };
    std::vector<Rule> rules;
    Compiler compiler(mistakes);
    RuleReader reader(rules, compiler, mistakes);
    std::vector<YamlNode::Pointer> roots;
    for (const auto& [name, text] : files) {
        auto file =
            std::make_shared<YamlFile>(std::filesystem::path("rules/builtin") / name, std::string(withoutDocs(text)));
        file->builtin = true;
        const std::size_t first = rules.size();
        const YamlNode::Pointer simple = parseSimpleYaml(file);
        for (const YamlNode::Entry& entry : roots.emplace_back(simple ? simple : parseYaml(file, mistakes))->entries)
            reader.read(*entry.key, *entry.value);
        for (std::size_t i = first; i < rules.size(); ++i) {
            rules[i].docsYaml = text.substr(withoutDocs(text).size());
            rules[i].isOfLaterRelease = text.starts_with("# A project's rule of this id replaces it.");
        }
    }
    reader.checkReferences();
    std::ranges::sort(rules, {}, &Rule::id);
    return rules;
}

} // namespace dpucheck::rules
