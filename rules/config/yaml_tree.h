#pragma once

#include "rules/config/config.h"

namespace dpucheck::rules {

/// The text of a config file.
struct YamlFile {
    YamlFile(std::filesystem::path filePath, std::string content);

    std::filesystem::path path;
    std::string text;                    ///< Without a byte order mark.
    std::vector<std::size_t> lineStarts; ///< Offsets in `text`.
    bool builtin = false;

    /// The bytes from `begin` to `end`, cut at the end of the line.
    Origin originOf(std::size_t begin, std::size_t end) const;
};

/// A YAML value that knows where it was written. Aliases and merge keys are resolved.
struct YamlNode {
    enum class Kind : std::uint8_t { Null, Text, List, Map };
    using Pointer = std::shared_ptr<const YamlNode>;
    struct Entry {
        Pointer key; ///< Always text.
        Pointer value;
    };

    Kind kind = Kind::Null;
    std::shared_ptr<const YamlFile> file;
    std::size_t offset = 0; ///< Of a missing value: that of its key.
    std::string text;
    bool plain = false; ///< Text without quotes.
    std::vector<Pointer> items;
    std::vector<Entry> entries;
    std::size_t expandedBytes = 1;

    /// The text as one of the config's fixed words, which may be in any letter case.
    std::string word() const;
    /// `key` is such a word.
    const YamlNode* find(std::string_view key) const;
    /// The items of a list, none for a missing value, else the node itself.
    std::vector<const YamlNode*> oneOrMany() const;
    /// Where the bytes of `text` from `begin` to `end` were written, whatever the quoting and folding.
    Origin originOf(std::size_t begin = 0, std::size_t end = std::string::npos) const;
};

/// Collects what is wrong in config files.
class Mistakes {
public:
    void add(const YamlFile& file, const Origin& origin, std::string message);
    void add(const YamlNode& node, std::string message, std::size_t begin = 0, std::size_t end = std::string::npos);
    void warn(const YamlNode& node, std::string message);
    std::vector<Mistake> warnings() const { return {warnings_.begin(), warnings_.end()}; }

    /// Past this, nobody reads on, so names need no longer be searched for.
    bool full() const;
    std::vector<Mistake> sorted() const;

    /// "unknown field `x`; did you mean `y`?" If none of a few `valid` names is near, lists them. `advice` is added if
    /// none is near.
    std::string unknown(std::string_view what, std::string_view name, const std::vector<std::string_view>& valid,
                        std::string_view advice = "") const;

    /// Whether the node is of that kind. If not, says that `wanted` was expected.
    bool expect(const YamlNode& node, YamlNode::Kind kind, std::string_view wanted);

private:
    std::set<Mistake> found_, warnings_;
};

/// The one document of the file; a null node if it is empty or no valid YAML.
YamlNode::Pointer parseYaml(const std::shared_ptr<const YamlFile>& file, Mistakes& mistakes);

} // namespace dpucheck::rules
