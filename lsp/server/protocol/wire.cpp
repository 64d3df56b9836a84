#include "server/protocol/wire.h"

#include "base/uri.h"
#include "server/text/paths.h"

#include <nlohmann/json.hpp>

namespace dpucheck::server {
namespace {

bool lists(const Json& list, const char* name) {
    return std::any_of(list.begin(), list.end(), [&](const Json& item) { return item == name; });
}

Json positionToJson(Position position) {
    return {{"line", position.line}, {"character", position.character}};
}

} // namespace

Abilities Abilities::of(const Json& capabilities) {
    const Json& document = member(capabilities, {"textDocument"});
    return {lists(member(document, {"hover", "contentFormat"}), "markdown"),
            lists(member(document, {"completion", "completionItem", "documentationFormat"}), "markdown"),
            lists(member(capabilities, {"workspace", "workspaceEdit", "resourceOperations"}), "create"),
            member(document, {"codeAction", "codeActionLiteralSupport"}).is_object()};
}

std::string textAt(const Json& json, std::initializer_list<const char*> path) {
    return member(json, path).get<std::string>();
}

Position positionFrom(const Json& json) {
    return {member(json, {"line"}).get<std::uint32_t>(), member(json, {"character"}).get<std::uint32_t>()};
}

Range rangeFrom(const Json& json) {
    return {positionFrom(member(json, {"start"})), positionFrom(member(json, {"end"}))};
}

std::optional<std::filesystem::path> documentOf(const Json& params) {
    const std::optional<std::filesystem::path> path = base::pathOf(textAt(params, {"textDocument", "uri"}));
    return path ? std::optional(resolved(*path)) : std::nullopt;
}

std::string withoutLinks(std::string text) {
    for (std::size_t at = 0; (at = text.find("](", at)) != std::string::npos;)
        text.insert(++at, 1, ' ');
    return text;
}

Json rangeToJson(const Range& range) {
    return {{"start", positionToJson(range.start)}, {"end", positionToJson(range.end)}};
}

Json markupToJson(std::string_view text, bool isMarkdown) {
    return {{"kind", isMarkdown ? "markdown" : "plaintext"}, {"value", text}};
}

} // namespace dpucheck::server
