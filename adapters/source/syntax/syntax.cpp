#include "adapters/source/syntax/syntax.h"

#include "base/error.h"
#include "engine/basics.h"

#include <algorithm>
#include <memory>
#include <tree_sitter/api.h>

extern "C" const TSLanguage* tree_sitter_c();

namespace dpucheck::adapters {
namespace {

std::deque<Node> parse(const std::string& code, std::size_t start) {
    const std::unique_ptr<TSParser, void (*)(TSParser*)> parser(ts_parser_new(), ts_parser_delete);
    if (!ts_parser_set_language(parser.get(), tree_sitter_c()))
        throw base::Error("this build's tree-sitter library does not accept its C grammar; rebuild with scripts/build");
    const std::unique_ptr<TSTree, void (*)(TSTree*)> tree(
        ts_parser_parse_string(parser.get(), nullptr, code.data(), code.size()), ts_tree_delete);

    std::deque<Node> nodes;
    std::vector<Node*> ancestors;
    TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree.get()));
    do {
        const TSNode at = ts_tree_cursor_current_node(&cursor);
        const char* role = ts_tree_cursor_current_field_name(&cursor);
        Node& node = nodes.emplace_back(Node{.type = ts_node_type(at),
                                             .role = role ? role : "",
                                             .extent = {start + ts_node_start_byte(at), start + ts_node_end_byte(at)},
                                             .broken = ts_node_has_error(at)});
        if (!ancestors.empty()) {
            node.parent = ancestors.back();
            ancestors.back()->children.push_back(&node);
        }
        if (ts_tree_cursor_goto_first_child(&cursor)) {
            ancestors.push_back(&node);
            continue;
        }
        while (!ts_tree_cursor_goto_next_sibling(&cursor) && ts_tree_cursor_goto_parent(&cursor))
            ancestors.pop_back();
    } while (!ancestors.empty());
    ts_tree_cursor_delete(&cursor);
    return nodes;
}

auto damageOf(const std::deque<Node>& nodes) {
    return std::ranges::count_if(nodes, &Node::broken);
}

} // namespace

const Node* Node::child(std::string_view childRole) const {
    const auto found = std::ranges::find(children, childRole, &Node::role);
    return found == children.end() ? nullptr : *found;
}

Syntax::Syntax(std::string_view code, const Piece& piece) {
    if (piece.tokens > kMostTokensInPiece) {
        nodes_.push_back({.extent = piece.extent, .broken = true});
        return;
    }
    const std::size_t start = piece.extent.begin;
    std::string readable(code.substr(start, piece.extent.end - start));
    for (const Extent table : piece.tables)
        std::fill_n(&readable[table.begin - start], table.end - table.begin, ' ');
    readable = forParser(std::move(readable));
    nodes_ = parse(readable, start);
    if (!root().broken)
        return;
    if (const std::string joined = withoutConditionals(readable); joined != readable)
        if (std::deque<Node> nodes = parse(joined, start); damageOf(nodes) < damageOf(nodes_))
            nodes_ = std::move(nodes);
}

const Node* Syntax::tokenAt(std::size_t offset) const {
    const Node* node = &root();
    while (!node->children.empty()) {
        const auto next = std::ranges::partition_point(
            node->children, [offset](const Node* child) { return child->extent.end <= offset; });
        if (next == node->children.end())
            return nullptr;
        node = *next;
    }
    return node->extent.begin == offset && node->parent ? node : nullptr;
}

} // namespace dpucheck::adapters
