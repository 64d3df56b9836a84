#pragma once

// Completion and hover in a config file. The text may be half typed; offsets and ranges count bytes.

#include "rules/config/config.h"

namespace dpucheck::server {

/// The values are those of the protocol's CompletionItemKind.
enum class ConfigItemKind : std::uint8_t {
    Function = 3,
    Field = 5,
    Macro = 6,
    Rule = 7,
    Key = 10,
    Keyword = 14,
    Value = 20,
    List = 21,
    Event = 23,
};

struct ConfigCompletion {
    std::string label;
    ConfigItemKind kind = ConfigItemKind::Value;
    std::string detail;
    std::string documentation; ///< Markdown.
    std::size_t begin = 0;     ///< The range to replace: within one line, and around the offset.
    std::size_t end = 0;
    std::string insertText; ///< Plain text, not a snippet.
};

struct ConfigHover {
    std::string markdown;
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// All that may stand at `offset`; the editor filters it by what is typed. `config` adds the other files' names.
std::vector<ConfigCompletion> completeConfig(std::string_view text, std::size_t offset, const rules::Config& config);

std::optional<ConfigHover> hoverConfig(std::string_view text, std::size_t offset, const rules::Config& config);

} // namespace dpucheck::server
