#include "cli/authoring/authoring.h"

#include "adapters/report/text/terminal.h"
#include "base/error.h"
#include "base/text.h"
#include "check/starter_config.h"
#include "cli/authoring/rule_list.h"
#include "cli/console.h"
#include "rules/config/rule_page.h"

#include <sstream>

namespace dpucheck::cli {
namespace {

namespace fs = std::filesystem;

/// Reports carry this id too, although no rule of the config stands behind it.
constexpr std::string_view kUnusedSuppressionPage = R"(# unused-suppression

A hint that an entry of `suppress`, or a `// dpucheck: ignore` comment, silenced nothing in the checked traces.

Remove it, or correct its rule or its place: left in, it may hide a new finding later.
)";

/// Null once its mistakes are printed.
std::shared_ptr<const rules::Config> configInForce(const Arguments& arguments) {
    const fs::path here = fs::current_path();
    const rules::ConfigResult loaded =
        rules::loadConfig(arguments.config ? fs::path(*arguments.config) : rules::findConfig(here), here);
    printMistakes(loaded.mistakes);
    return loaded.mistakes.empty() ? loaded.config : nullptr;
}

std::string printableLines(const std::string& text) {
    std::istringstream lines(text);
    std::string safe;
    for (std::string line; std::getline(lines, line);)
        safe += adapters::printable(line) + '\n';
    return safe;
}

} // namespace

ExitStatus runInit() {
    const fs::path here = fs::current_path();
    const std::optional<fs::path> above = rules::findConfig(here);
    check::writeStarterConfig(here);
    std::string text =
        base::concat("Wrote ", rules::kConfigFileName, ". `dpucheck-lsp --list-rules` shows what is in force.\n");
    if (above)
        text += base::concat("Here it replaces the config above; to build on that, add `include: [",
                             adapters::printable(above->lexically_proximate(here).string()), "]`.\n");
    printOutput(text);
    return kPassed;
}

ExitStatus runListRules(const Arguments& arguments) {
    const std::shared_ptr<const rules::Config> config = configInForce(arguments);
    if (!config)
        return kUnchecked;
    printOutput(arguments.format == Arguments::Format::Json ? ruleListJson(*config) : ruleListText(*config));
    return kPassed;
}

ExitStatus runExplain(const Arguments& arguments) {
    const std::shared_ptr<const rules::Config> config = configInForce(arguments);
    if (!config)
        return kUnchecked;
    const rules::Rule* rule = config->findRule(arguments.rule);
    if (!rule && arguments.rule == rules::kUnusedSuppression) {
        printOutput(kUnusedSuppressionPage);
        return kPassed;
    }
    if (!rule)
        throw base::Error(unknownRule(arguments.rule, *config));
    std::string page = rules::pageOf(*rule);
    const std::vector<std::string> history = provenanceOf(*rule, *config);
    if (!history.empty())
        page += "\n## In this project\n\n";
    for (const std::string& line : history)
        page += base::concat("- ", line, '\n');
    printOutput(printableLines(page));
    return kPassed;
}

std::string unknownRule(std::string_view id, const rules::Config& config) {
    return config.unknownRule(id, "; see dpucheck-lsp --list-rules");
}

} // namespace dpucheck::cli
