#include "rules/builtin.h"

#include "rules/rule_reader.h"

#include <algorithm>

namespace dpucheck {
namespace {

/// A YamlNode as rules/preparse/ writes it.
struct FlatNode {
    int kind;
    std::size_t offset;
    std::size_t children; ///< Items or entries.
    const char* text;
};

YamlNode::Pointer unflatten(const FlatNode*& next, const std::shared_ptr<const YamlFile>& file) {
    const FlatNode& flat = *next++;
    auto node = std::make_shared<YamlNode>();
    node->kind = static_cast<YamlNode::Kind>(flat.kind);
    node->file = file;
    node->offset = flat.offset;
    node->text = flat.text;
    for (std::size_t i = 0; i < flat.children; ++i) {
        YamlNode::Pointer child = unflatten(next, file);
        if (node->kind == YamlNode::Kind::Map)
            node->entries.push_back({std::move(child), unflatten(next, file)});
        else
            node->items.push_back(std::move(child));
    }
    return node;
}

} // namespace

std::vector<Rule> readBuiltinRules(Mistakes& mistakes) {
    const std::vector<std::pair<std::string_view, std::string_view>> files = {
#include "builtin_rules.inc"
    };
    static const std::initializer_list<FlatNode> nodes = {
#include "builtin_nodes.inc"
    };
    std::vector<Rule> rules;
    Compiler compiler(mistakes);
    RuleReader reader(rules, compiler, mistakes);
    std::vector<YamlNode::Pointer> roots;
    const FlatNode* next = nodes.begin();
    for (const auto& [name, text] : files) {
        auto file =
            std::make_shared<YamlFile>(std::filesystem::path("rules/builtin") / name, std::string(withoutDocs(text)));
        file->builtin = true;
        const std::size_t first = rules.size();
        for (const YamlNode::Entry& entry : roots.emplace_back(unflatten(next, file))->entries)
            reader.read(*entry.key, *entry.value);
        for (std::size_t i = first; i < rules.size(); ++i)
            rules[i].docsYaml = text.substr(withoutDocs(text).size());
    }
    reader.checkReferences();
    std::ranges::sort(rules, {}, &Rule::id);
    return rules;
}

} // namespace dpucheck
