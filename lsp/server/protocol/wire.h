#pragma once

// The protocol's forms of the values that several features share.

#include "server/protocol/rpc.h"
#include "server/text/sources.h"

namespace dpucheck::server {

/// What the editor has said that it can do, of the things that answers depend on.
struct Abilities {
    bool markdownHover = false;
    bool markdownCompletion = false;
    bool createsFiles = false;
    bool takesCodeActions = false; ///< Else only commands.

    static Abilities of(const Json& capabilities);
};

/// These throw if the value is missing or of another type.
std::string textAt(const Json& json, std::initializer_list<const char*> path);
Position positionFrom(const Json& json);
Range rangeFrom(const Json& json);

/// The file that a message is about; nothing for a document that is no file, such as an unsaved one.
std::optional<std::filesystem::path> documentOf(const Json& params);

/// VS Code makes `[text](command:name)` a link even in a plain message.
std::string withoutLinks(std::string text);
Json rangeToJson(const Range& range);
Json markupToJson(std::string_view text, bool isMarkdown);

} // namespace dpucheck::server
