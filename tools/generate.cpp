// Writes the files that are derived from the rules into a copy of the project's tree.

#include "base/error.h"
#include "base/text.h"
#include "generated.h"
#include "rules/config/rule_page.h"

#include <fstream>
#include <iostream>

namespace {

using namespace dpucheck;

void write(const std::filesystem::path& file, const std::string& text) {
    std::filesystem::create_directories(file.parent_path());
    std::ofstream stream(file, std::ios::binary);
    if (!(stream << text).flush())
        throw base::Error(base::concat("cannot write ", file.string()));
}

void writeRulePages(const std::filesystem::path& folder, const rules::Config& config) {
    std::string index = "# Built-in rules\n\nGenerated from `rules/builtin/` by `scripts/generate`.\n\n"
                        "| Rule | Severity | Finds |\n|---|---|---|\n";
    for (const rules::Rule& rule : config.rules) {
        write(folder / (rule.id + ".md"), rules::pageOf(rule));
        index += base::concat("| [", rule.id, "](", rule.id, ".md) | ", rule.severities(),
                              rule.triggers.front().escalations.empty() ? "" : " or error", " | ", rule.docs().summary,
                              " |\n");
    }
    write(folder / "README.md", index);
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 2)
        throw base::Error("usage: dpucheck-generate FOLDER");
    const std::filesystem::path root = std::filesystem::absolute(argv[1]);
    const std::shared_ptr<const rules::Config> builtIn = rules::loadConfig(std::nullopt, root).config;
    writeRulePages(root / "docs" / "rules", *builtIn);
    write(root / "docs" / "rule-reference.md", ruleReference());
    write(root / "vscode-extension" / "schema" / "dpucheck.schema.json", configSchema(*builtIn));
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
