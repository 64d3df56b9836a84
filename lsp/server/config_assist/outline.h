#pragma once

// The structure of YAML that may be half typed, which a real parser would refuse.

#include <cstdint>
#include <string_view>
#include <vector>

namespace dpucheck::server {

struct OutlineNode {
    enum class Kind : std::uint8_t { Root, Key, Item, Scalar };

    Kind kind = Kind::Root;
    std::size_t parent = 0; ///< The key or list item that it is the value of, or part of the value of.
    std::size_t begin = 0;  ///< Of a key or scalar, without quotes.
    std::size_t end = 0;
    char quote = 0;
    bool mayBeKey = false; ///< A scalar that a colon would make a key.
    std::vector<std::size_t> children;
};

/// Nodes are named by their index; 0 is the root. The text must outlive the outline.
class Outline {
public:
    explicit Outline(std::string_view text);

    const OutlineNode& operator[](std::size_t node) const { return nodes_[node]; }
    std::string_view text() const { return text_; }
    std::string_view textOf(std::size_t node) const;
    /// The key or scalar with the byte at `offset`, or 0.
    std::size_t at(std::size_t offset) const;
    /// The keys of the mapping that is the value of the top-level `key`.
    std::vector<std::size_t> entriesOf(std::string_view key) const;
    /// The key of that name in the value of `node`, or 0.
    std::size_t find(std::size_t node, std::string_view key) const;
    /// The scalar that is the value of `key` in the value of `node`, or "".
    std::string_view valueOf(std::size_t node, std::string_view key) const;

private:
    std::string_view text_;
    std::vector<OutlineNode> nodes_;
};

} // namespace dpucheck::server
