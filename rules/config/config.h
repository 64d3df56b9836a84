#pragma once

#include "dpu/runtime/functions.h"
#include "rules/config/rule.h"

#include <filesystem>
#include <functional>
#include <memory>

namespace dpucheck::rules {

/// Something wrong in a config file. Lines and columns count from 1, columns in bytes; the end column is exclusive.
/// Line 0 is about the file as a whole.
struct Mistake {
    std::string file;
    std::uint32_t line = 0;
    std::uint32_t column = 0;
    std::uint32_t endColumn = 0;
    std::string message;
    std::string lineText;

    auto operator<=>(const Mistake&) const = default;
};

/// An entry of `suppress`. Each list holds globs, of which one must match; an empty list selects everything.
struct Suppression {
    std::vector<std::string> rules;
    std::vector<std::string> files; ///< Relative to the project; for `matchesPath` of base/glob.h.
    std::vector<std::string> functions;
    std::vector<std::string> within;
    std::vector<std::string> objects;
    std::string reason;
    Origin origin;

    /// Whether `within` selects this call stack.
    bool isWithin(const engine::Program& program, const std::vector<dpu::Pc>& calls) const;
};

/// An entry of `overrides`. Of several that match a file, the later ones build on the earlier.
struct Override {
    std::vector<std::string> files; ///< Relative to the project; for `matchesPath` of base/glob.h.
    std::vector<RuleChange> changes;
};

/// From the start of a recorded path to the folder that stands for it: absolute, or relative to the project.
using PathMap = std::vector<std::pair<std::string, std::filesystem::path>>;

struct Config {
    std::filesystem::path folder;              ///< The project; absolute.
    std::optional<std::filesystem::path> file; ///< Absolute.
    std::vector<std::filesystem::path> files;  ///< `file` and all that it includes.
    std::uint64_t digest = 0;                  ///< Of their texts.
    /// Files, folders or globs, made absolute; `expandGlob` of base/glob.h lists what they name.
    std::vector<std::filesystem::path> traces;
    std::vector<std::filesystem::path> programs;
    PathMap pathMap;
    std::optional<Severity> failOn = Severity::Warning; ///< Empty for `never`.
    std::vector<Rule> rules;                            ///< The built-in ones by id, then the project's.
    std::vector<Suppression> suppressions;
    std::vector<Override> overrides;
    std::vector<engine::OwnAllocator> allocators;
    std::optional<int> onlyTasklet; ///< From the command line: count no hit that this tasklet has no part in.

    std::vector<Mistake> warnings; ///< What is likely wrong, but leaves a config that can be used.

    /// Whether the rule is off in every file, or all of its findings are suppressed.
    bool silencesAll(std::string_view id) const;
    const Rule* findRule(std::string_view id) const;
    /// Says that there is no such rule, with the nearest id or else `advice`.
    std::string unknownRule(std::string_view id, std::string_view advice = "") const;
};

struct ConfigResult {
    /// Never null. If there are mistakes, it has the built-in rules alone, and `files` is still complete.
    std::shared_ptr<const Config> config;
    std::vector<Mistake> mistakes; ///< In order of file and position.
};

/// Gives the text of a file, or nothing if it cannot be read.
using FileReader = std::function<std::optional<std::string>(const std::filesystem::path&)>;
std::optional<std::string> readConfigFromDisk(const std::filesystem::path& file);

constexpr std::string_view kConfigFileName = ".dpucheck.yaml";

/// In order of preference.
constexpr std::array<std::string_view, 2> kConfigFileNames = {kConfigFileName, ".dpucheck.yml"};
bool isConfigName(const std::filesystem::path& file);

/// The config in `folder` or the nearest folder above it.
std::optional<std::filesystem::path> findConfig(const std::filesystem::path& folder);

/// The built-in rules, changed and extended by `file`. The project is the folder of `file`, else `folder`, to which a
/// relative `file` is relative.
ConfigResult loadConfig(const std::optional<std::filesystem::path>& file, const std::filesystem::path& folder,
                        const FileReader& reader = readConfigFromDisk);

} // namespace dpucheck::rules
