#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace dpucheck::cli {

enum ExitStatus : std::uint8_t { kPassed = 0, kFindings = 1, kUnchecked = 2 };

/// The command line, checked. Paths are as typed.
struct Arguments {
    enum class Command : std::uint8_t {
        Print,
        Serve,
        Debug,
        Oneshot,
        Merge,
        Init,
        ListRules,
        Explain,
        TestRules,
        Export
    };
    enum class Format : std::uint8_t { Text, Json, Sarif, Github, Dpugrind, Gitlab, Junit, Html };

    Command command = Command::Serve;
    std::string text;                 ///< For `Print`: the help or the version.
    std::string rule;                 ///< For `Explain`.
    std::string folder;               ///< For `TestRules`.
    std::string exported;             ///< For `Export`.
    std::vector<std::string> reports; ///< For `Merge`.

    // For `Serve`; with neither, standard input and output.
    std::optional<std::string> pipe;
    std::optional<std::uint16_t> port;

    std::vector<std::string> traces;
    std::vector<std::string> programs;
    std::optional<std::string> config;
    std::vector<std::pair<std::string, std::string>> pathMap;
    Format format = Format::Text;
    std::optional<std::string> output;
    std::optional<std::string> failOn; ///< A severity, or "never".
    std::optional<std::string> baseline;
    std::optional<std::string> writeBaseline;
    bool hideSilenced = false;
    bool verify = false;
    unsigned jobs = 1;

    // What the run did.
    bool stats = false;
    bool advise = false;
    std::optional<std::string> timeline;
    std::optional<std::string> compare;
    std::optional<double> maxSlowdown; ///< In percent.
    std::optional<std::string> coverage;
    unsigned history = 0;
    std::optional<std::string> why;

    // A run that is checked as it happens. With `host` or `launch`, never both, there are no `traces`.
    std::vector<std::string> host; ///< The words after `--`.
    std::optional<std::string> launch;
    std::optional<std::string> keepTraces;
    std::uint64_t keepLimit = 1'000'000'000; ///< In bytes.
    std::optional<double> timeout;           ///< In seconds.
    std::optional<std::uint64_t> maxInstructions;
    std::string simulator = "auto";
    unsigned schedules = 0;
    std::optional<std::uint64_t> seed;
    bool stopOnError = false;
    bool ignoreHostStatus = false;
    bool allowNoLaunch = false;

    // dpugrind's options.
    bool dropIn = false;               ///< `-i` without `--oneshot`.
    std::optional<std::string> thread; ///< As typed, since dpugrind takes any text.
    bool watch = false;
    bool restrictMram = false;
    bool printTraceCount = false;

    bool runsProgram() const { return !host.empty() || launch; }
    /// The run is kept, and checked as an editor would check it but for what is left out of its report.
    bool keepsReport() const {
        return keepTraces && !config && !thread && !restrictMram && !baseline && programs.empty() && pathMap.empty() &&
               history == 0;
    }
    bool wantsProfile() const { return stats || coverage || timeline || compare || format == Format::Html; }
};

/// Throws Error for a usage error.
Arguments parseArguments(int count, const char* const* words);

} // namespace dpucheck::cli
