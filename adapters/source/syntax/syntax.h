#pragma once

#include "adapters/source/syntax/pieces.h"

#include <deque>

namespace dpucheck::adapters {

/// A node of tree-sitter's C grammar, tokens included.
struct Node {
    std::string_view type;
    std::string_view role; ///< The name of the field that it fills in its parent, if any.
    Extent extent;
    bool broken = false; ///< It has a syntax error in it.
    const Node* parent = nullptr;
    std::vector<const Node*> children;

    const Node* child(std::string_view childRole) const;
    bool isIn(std::string_view parentType) const { return parent && parent->type == parentType; }
    bool isIn(std::string_view parentType, std::string_view as) const { return isIn(parentType) && role == as; }
};

/// Calls `visit` on `top` and all below it, except below a node for which it returns false.
template <typename Visit>
void walk(const Node& top, Visit visit) {
    for (std::vector<const Node*> open{&top}; !open.empty();) {
        const Node& node = *open.back();
        open.pop_back();
        if (visit(node))
            open.insert(open.end(), node.children.rbegin(), node.children.rend());
    }
}

/// A parsed piece of a file. It is a plain copy of tree-sitter's tree, which threads could not share.
class Syntax {
public:
    /// `code` is Lexed::code. A piece with too many tokens has only its root.
    Syntax(std::string_view code, const Piece& piece);
    Syntax(const Syntax&) = delete;
    Syntax& operator=(const Syntax&) = delete;

    const Node& root() const { return nodes_.front(); }
    /// The token that starts at `offset`, if there is one.
    const Node* tokenAt(std::size_t offset) const;

private:
    std::deque<Node> nodes_;
};

} // namespace dpucheck::adapters
