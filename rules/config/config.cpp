#include "rules/config/config.h"

#include "base/digest.h"
#include "base/glob.h"
#include "base/text.h"
#include "rules/config/builtin.h"
#include "rules/config/config_limits.h"
#include "rules/config/keys.h"
#include "rules/config/rule_reader.h"
#include "rules/language/lexer.h"

#include <algorithm>
#include <fstream>

namespace dpucheck::rules {
namespace {

namespace fs = std::filesystem;
using Kind = YamlNode::Kind;

/// Absolute, without `..` or a slash at the end.
fs::path resolve(const fs::path& base, const fs::path& path) {
    std::error_code error;
    const fs::path joined = base / path;
    const fs::path whole = fs::absolute(joined.empty() ? "." : joined, error).lexically_normal();
    return whole.has_filename() ? whole : whole.parent_path();
}

/// The same for all names of one file.
fs::path identityOf(const fs::path& file) {
    std::error_code error;
    const fs::path real = fs::weakly_canonical(file, error);
    return error ? file : real;
}

class ConfigReader {
public:
    ConfigReader(Config& config, const FileReader& reader, Mistakes& mistakes)
        : config_(config), reader_(reader), mistakes_(mistakes), compiler_(mistakes),
          rules_(config.rules, compiler_, mistakes) {}

    /// Each step sees what the one before found in all files.
    void read(const fs::path& file) {
        load(file, nullptr);
        for (const YamlNode::Pointer& root : roots_)
            readDefinitions(*root);
        compiler_.checkMacros();
        for (const YamlNode::Pointer& root : roots_) {
            readSettings(*root);
            for (const YamlNode::Entry& rule : entries(*root, "rules"))
                rules_.read(*rule.key, *rule.value);
        }
        for (const YamlNode::Pointer& root : roots_) {
            for (const YamlNode* item : items(*root, "suppress"))
                readSuppression(*item);
            for (const YamlNode* item : items(*root, "overrides"))
                readOverride(*item);
            for (const YamlNode* item : items(*root, "allocators"))
                readAllocator(*item);
        }
        rules_.checkReferences();
    }

private:
    static std::vector<const YamlNode*> items(const YamlNode& map, std::string_view key) {
        const YamlNode* node = map.find(key);
        return node ? node->oneOrMany() : std::vector<const YamlNode*>();
    }

    std::vector<const YamlNode*> texts(const YamlNode& map, std::string_view key) {
        std::vector<const YamlNode*> nodes = items(map, key);
        std::erase_if(nodes,
                      [&](const YamlNode* item) { return !mistakes_.expect(*item, Kind::Text, "a name or glob"); });
        return nodes;
    }

    std::vector<std::string> globs(const YamlNode& map, std::string_view key) {
        // Otherwise a selector that was left empty would select everything.
        if (const YamlNode* node = map.find(key); node && node->oneOrMany().empty())
            mistakes_.add(*node, base::concat('`', key, "` is empty; give a name or glob"));
        std::vector<std::string> patterns;
        for (const YamlNode* item : texts(map, key))
            patterns.push_back(item->text);
        return patterns;
    }

    std::span<const YamlNode::Entry> entries(const YamlNode& map, std::string_view key) {
        const YamlNode* node = map.find(key);
        if (!node || node->kind == Kind::Null || !mistakes_.expect(*node, Kind::Map, "`name: value` entries"))
            return {};
        return node->entries;
    }

    static fs::path pathAt(const YamlNode& node) { return resolve(node.file->path.parent_path(), node.text); }

    void load(const fs::path& path, const YamlNode* includedAt) {
        const auto refuse = [&](const std::string& why) {
            if (includedAt)
                mistakes_.add(*includedAt,
                              base::concat('`', path.lexically_proximate(config_.folder).string(), "` ", why));
            else
                mistakes_.add(YamlFile(path, ""), {path.string()}, "this config " + why);
        };
        const fs::path identity = identityOf(path);
        if (std::ranges::count(including_, identity) != 0)
            return refuse("ends up including itself; remove one `include`");
        if (!seen_.insert(identity).second)
            return;
        if (config_.files.size() == kMaxConfigFiles)
            return refuse(base::concat("is one too many; a config can have ", kMaxConfigFiles, " files"));
        config_.files.push_back(path);
        std::optional<std::string> text = reader_(path);
        if (!text)
            return refuse("cannot be read; check that it exists and is a readable file");
        if (text->size() > kMaxConfigBytes)
            return refuse(base::concat("is larger than ", kMaxConfigBytes, " bytes; split it with `include`"));

        const YamlNode::Pointer root = parseYaml(std::make_shared<YamlFile>(path, std::move(*text)), mistakes_);
        if (root->kind == Kind::Null || !checkKeys(*root, Section::Config, mistakes_))
            return;
        including_.push_back(identity);
        for (const YamlNode* include : texts(*root, "include"))
            loadIncluded(*include, identity);
        including_.pop_back();
        roots_.push_back(root);
    }

    void loadIncluded(const YamlNode& include, const fs::path& includer) {
        if (!base::hasWildcards(include.text))
            return load(pathAt(include), &include);
        std::vector<fs::path> matches = base::expandGlob(pathAt(include));
        std::error_code error;
        std::erase_if(matches, [&](const fs::path& match) {
            return fs::is_directory(match, error) || identityOf(match) == includer;
        });
        if (matches.empty())
            mistakes_.warn(include,
                           base::concat('`', include.text, "` under `include` matches no file, so it adds no rules"));
        for (const fs::path& match : matches)
            load(match, &include);
    }

    void readDefinitions(const YamlNode& root) {
        for (const YamlNode::Entry& list : entries(root, "lists"))
            compiler_.defineList(*list.key, *list.value);
        for (const YamlNode::Entry& macro : entries(root, "macros"))
            compiler_.defineMacro(*macro.key, *macro.value);
    }

    void readSettings(const YamlNode& root) {
        if (const YamlNode* version = root.find("version"); version && version->text != "1")
            mistakes_.add(*version, "this dpucheck reads only `version: 1`");
        for (const YamlNode* trace : texts(root, "traces"))
            config_.traces.push_back(pathAt(*trace));
        for (const YamlNode* program : texts(root, "programs")) {
            config_.programs.push_back(pathAt(*program));
            const auto isFile = [](const fs::path& match) {
                std::error_code error;
                return fs::is_regular_file(match, error);
            };
            if (std::ranges::none_of(base::expandGlob(pathAt(*program)), isFile))
                mistakes_.warn(*program,
                               base::concat('`', program->text,
                                            "` under `programs` names no file; correct it, or build the program"));
        }
        for (const YamlNode::Entry& mapping : entries(root, "path-map"))
            if (mistakes_.expect(*mapping.value, Kind::Text, "a folder"))
                config_.pathMap.emplace_back(mapping.key->text, pathAt(*mapping.value));
        if (const YamlNode* failOn = root.find("fail-on"))
            config_.failOn = readSeverity(*failOn, "never", mistakes_);
    }

    void readSuppression(const YamlNode& node) {
        const bool complete = checkKeys(node, Section::Suppression, mistakes_);
        for (const YamlNode* id : texts(node, "rule"))
            if (std::ranges::none_of(config_.rules,
                                     [&](const Rule& rule) { return base::matchesGlob(id->text, rule.id); }))
                rules_.reportUnknownRule(*id);
        Suppression suppression{globs(node, "rule"),   globs(node, "files"),  globs(node, "function"),
                                globs(node, "within"), globs(node, "object"), "",
                                node.originOf()};
        if (!complete)
            return;
        suppression.reason = node.find("reason")->text;
        if (suppression.reason.empty())
            mistakes_.add(*node.find("reason"), "`reason` must say in words why the findings are acceptable");
        if (node.entries.size() == 1)
            mistakes_.add(node, "this would silence everything; add `rule`, `files`, `function`, `within` or `object`");
        config_.suppressions.push_back(std::move(suppression));
    }

    void readAllocator(const YamlNode& node) {
        constexpr std::int64_t kMostArguments = 8, kMostAllocators = 31;
        if (!checkKeys(node, Section::Allocator, mistakes_))
            return;
        const auto function = [&](std::string_view key) {
            const YamlNode* name = node.find(key);
            if (name && !isIdentifier(name->text))
                mistakes_.add(*name, base::concat('`', key, "` must be the name of one function"));
            return name ? name->text : "";
        };
        const YamlNode& size = *node.find("size-argument");
        const std::int64_t argument = parseInteger(size.text).value_or(0);
        if (argument < 1 || argument > kMostArguments)
            mistakes_.add(size, base::concat("`size-argument` must be a number from 1 to ", kMostArguments));
        else if (config_.allocators.size() == kMostAllocators)
            mistakes_.add(node,
                          base::concat("this is one too many; a config can have ", kMostAllocators, " allocators"));
        else
            config_.allocators.push_back(
                {function("function"), static_cast<unsigned>(argument), function("free"), function("reset")});
    }

    void readOverride(const YamlNode& node) {
        checkKeys(node, Section::Override, mistakes_);
        Override entry{globs(node, "files"), {}};
        for (const YamlNode::Entry& rule : entries(node, "rules"))
            if (std::optional<RuleChange> change = rules_.readOverride(*rule.key, *rule.value))
                entry.changes.push_back(std::move(*change));
        config_.overrides.push_back(std::move(entry));
    }

    Config& config_;
    const FileReader& reader_;
    Mistakes& mistakes_;
    Compiler compiler_;
    RuleReader rules_;
    std::vector<YamlNode::Pointer> roots_; ///< An included file comes before the one that includes it.
    std::vector<fs::path> including_;
    std::set<fs::path> seen_;
};

} // namespace

std::string Config::unknownRule(std::string_view id, std::string_view advice) const {
    std::vector<std::string_view> ids;
    ids.reserve(rules.size());
    for (const Rule& rule : rules)
        ids.emplace_back(rule.id);
    return Mistakes().unknown("rule", id, ids, advice);
}

bool Suppression::isWithin(const engine::Program& program, const std::vector<dpu::Pc>& calls) const {
    const auto isNamed = [&](const engine::Scope& scope) {
        return !scope.function.empty() && std::ranges::any_of(within, [&](const std::string& glob) {
            return base::matchesGlob(glob, std::string(scope.function));
        });
    };
    return within.empty() || std::ranges::any_of(calls, [&](dpu::Pc pc) {
               return pc < program.code.size() && std::ranges::any_of(program.code[pc].scopes, isNamed);
           });
}

bool Config::silencesAll(std::string_view id) const {
    const Rule* rule = findRule(id);
    const auto isBlanket = [&](const Suppression& entry) {
        return entry.files.empty() && entry.functions.empty() && entry.within.empty() && entry.objects.empty() &&
               std::ranges::count(entry.rules, id) != 0;
    };
    if (!rule || std::ranges::any_of(suppressions, isBlanket))
        return rule != nullptr;
    Rule changed = *rule;
    for (const Override& entry : overrides)
        for (const RuleChange& change : entry.changes)
            if (&rules[change.rule] == rule && !changed.enabled)
                change.apply(changed);
    return !changed.enabled;
}

const Rule* Config::findRule(std::string_view id) const {
    const auto found = std::ranges::find(rules, id, &Rule::id);
    return found == rules.end() ? nullptr : &*found;
}

std::optional<std::string> readConfigFromDisk(const fs::path& file) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(file, error); // Fails for a pipe or a device, which could block.
    if (error)
        return std::nullopt;
    std::string text(std::min<std::uintmax_t>(size, kMaxConfigBytes + 1), '\0');
    if (!std::ifstream(file, std::ios::binary).read(text.data(), static_cast<std::streamsize>(text.size())))
        return std::nullopt;
    return text;
}

bool isConfigName(const fs::path& file) {
    return std::ranges::count(kConfigFileNames, file.filename().native()) != 0;
}

std::optional<fs::path> findConfig(const fs::path& folder) {
    for (fs::path at = resolve(folder, "");; at = at.parent_path()) {
        for (const std::string_view name : kConfigFileNames)
            if (std::error_code error; fs::exists(fs::symlink_status(at / name, error)))
                return at / name;
        if (at == at.parent_path())
            return std::nullopt;
    }
}

ConfigResult loadConfig(const std::optional<fs::path>& file, const fs::path& folder, const FileReader& reader) {
    Mistakes mistakes;
    auto config = std::make_shared<Config>();
    config->rules = readBuiltinRules(mistakes);
    config->folder = resolve(folder, "");
    if (file) {
        const fs::path path = resolve(folder, *file);
        config->file = path;
        config->folder = path.parent_path();
        std::string texts;
        const FileReader noting = [&](const fs::path& part) {
            std::optional<std::string> text = reader(part);
            texts += text.value_or("") + '\0';
            return text;
        };
        ConfigReader(*config, noting, mistakes).read(path);
        config->digest = base::checksumOf(std::as_bytes(std::span(texts)));
        config->warnings = mistakes.warnings();
        const fs::path other = config->folder / kConfigFileNames.back();
        if (std::error_code error; path.filename() == kConfigFileName && fs::exists(other, error) &&
                                   std::ranges::count(config->files, other) == 0 && !fs::equivalent(path, other, error))
            config->warnings.push_back(
                {.file = other,
                 .message = base::concat("it is not read, since there is a ", kConfigFileName, " too; merge the two")});
    }
    ConfigResult result{config, mistakes.sorted()};
    if (!result.mistakes.empty()) { // A rule that was only half understood must not run.
        config->overrides.clear();
        Mistakes repeated;
        config->rules = readBuiltinRules(repeated);
    }
    return result;
}

} // namespace dpucheck::rules
