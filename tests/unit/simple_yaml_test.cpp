#include "base/file_state.h"
#include "base/text.h"
#include "rules/config/simple_yaml.h"

#include <doctest/doctest.h>

namespace dpucheck::rules {
namespace {

std::string spelledOut(const YamlNode& node) {
    std::string text =
        base::concat('(', static_cast<int>(node.kind), '@', node.offset, node.plain ? ' ' : '"', node.text);
    for (const YamlNode::Pointer& item : node.items)
        text += spelledOut(*item);
    for (const YamlNode::Entry& entry : node.entries)
        text += spelledOut(*entry.key) + spelledOut(*entry.value);
    return text + ')';
}

/// Returns whether the text is simple.
bool compareParsers(const std::string& text) {
    const auto file = std::make_shared<YamlFile>("rule.yaml", text);
    Mistakes mistakes;
    const YamlNode::Pointer simple = parseSimpleYaml(file);
    if (simple)
        CHECK(spelledOut(*simple) == spelledOut(*parseYaml(file, mistakes)));
    return simple != nullptr;
}

} // namespace

TEST_CASE("both parsers make the same of the built-in rules") {
    int others = 0, simple = 0;
    for (const auto& entry : std::filesystem::directory_iterator(TEST_DATA "/../../rules/builtin")) {
        const std::string text = base::readFile(entry.path(), UINT32_MAX).value_or("");
        ++(compareParsers(text.substr(0, text.find("\n---\n") + 1)) ? simple : others);
    }
    CHECK(simple > 4 * others);
}

TEST_CASE("other forms of YAML are left to the full parser") {
    for (const char* text : {"", "a:\n", "a: b # c\n", "a: b\n  c\n", "a: 'b''c'\n", "a: \"b\\n\"\n", "a: 'b\n  c'\n",
                             "a: |\n  b\n", "a: >-\n  b\n\n  c\n", "a: >-\n  b\n    c\n", "a: &b c\n", "a: null\n",
                             "a: []\n", "a: [b\n  c]\n", "a: {b}\n", "a:\n- b\n", "a: ['b"})
        CHECK_MESSAGE(!compareParsers(text), text);
}

} // namespace dpucheck::rules
