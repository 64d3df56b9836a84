#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace dpucheck {

enum ExitStatus : std::uint8_t { kPassed = 0, kFindings = 1, kUnchecked = 2 };

/// The command line, checked. Paths are as typed.
struct Arguments {
    enum class Command : std::uint8_t { Print, Serve, Oneshot, Init, ListRules, Explain, TestRules };
    enum class Format : std::uint8_t { Text, Json };

    Command command = Command::Serve;
    std::string text;   ///< For `Print`: the help or the version.
    std::string rule;   ///< For `Explain`.
    std::string folder; ///< For `TestRules`.

    // For `Serve`; with neither, standard input and output.
    std::optional<std::string> pipe;
    std::optional<std::uint16_t> port;

    std::vector<std::string> traces;
    std::vector<std::string> programs;
    std::optional<std::string> config;
    std::vector<std::pair<std::string, std::string>> pathMap;
    Format format = Format::Text;
    std::optional<std::string> failOn; ///< A severity, or "never".
    std::optional<std::string> baseline;
    std::optional<std::string> writeBaseline;
    bool verify = false;
    unsigned jobs = 1;
};

/// Throws Error for a usage error.
Arguments parseArguments(int count, const char* const* words);

} // namespace dpucheck
