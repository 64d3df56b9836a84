// A step of the build: `preparse OUTPUT RULE_FILE...` writes the YAML nodes of the built-in rules as C++ initialisers,
// each before its children. Parsing their YAML would otherwise be most of the program's start-up time.

#include "engine/text.h"
#include "rules/builtin.h"

#include <fstream>
#include <iostream>
#include <sstream>

namespace dpucheck {
namespace {

void write(const YamlNode& node, std::string& out) {
    out += concat('{', static_cast<int>(node.kind), ", ", node.offset, ", ", node.items.size() + node.entries.size(),
                  ", R\"embedded(", node.text, ")embedded\"},\n");
    for (const YamlNode::Pointer& item : node.items)
        write(*item, out);
    for (const YamlNode::Entry& entry : node.entries) {
        write(*entry.key, out);
        write(*entry.value, out);
    }
}

int preparse(const std::string& output, const std::vector<std::string>& files) {
    Mistakes mistakes;
    std::string nodes;
    for (const std::string& file : files) {
        std::ostringstream text;
        text << std::ifstream(file).rdbuf();
        write(*parseYaml(std::make_shared<YamlFile>(file, std::string(withoutDocs(text.str()))), mistakes), nodes);
    }
    for (const Mistake& mistake : mistakes.sorted())
        std::cerr << concat(mistake.file, ':', mistake.line, ':', mistake.column, ": error: ", mistake.message, '\n');
    return mistakes.sorted().empty() && std::ofstream(output) << nodes << std::flush ? 0 : 1;
}

} // namespace
} // namespace dpucheck

int main(int argc, char** argv) {
    return argc < 2 ? 1 : dpucheck::preparse(argv[1], {argv + 2, argv + argc});
}
