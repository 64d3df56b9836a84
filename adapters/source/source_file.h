#pragma once

#include "adapters/source/syntax.h"

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>

namespace dpucheck::adapters {

/// The text of one C file, parsed when its syntax is first asked for. Thread-safe.
class SourceFile {
public:
    /// From 1; columns are bytes.
    struct Position {
        std::uint32_t line = 0;
        std::uint32_t column = 0;
    };

    explicit SourceFile(std::string text);
    /// Null unless `file` is a readable regular file of a size that source can have.
    static std::shared_ptr<const SourceFile> read(const std::filesystem::path& file);

    std::string_view text(Extent extent) const;
    /// As Lexed::code.
    std::string_view code(Extent extent) const;
    std::string_view code() const { return lexed_.code; }
    const std::vector<Extent>& comments() const { return lexed_.comments; }

    std::uint32_t lineCount() const { return lineStarts_.size(); }
    /// Without its line ending. Empty if there is no such line.
    Extent line(std::uint32_t number) const;
    /// Without indentation and the comments at either end.
    Extent codeOfLine(std::uint32_t number) const;
    Position positionOf(std::size_t offset) const;

    const Syntax& syntax() const;
    /// The token that starts exactly there, if any.
    const Node* tokenAt(Position position) const;
    /// The words in the bodies of this file's macros of that name, without their parameters. Null if it has none.
    const std::vector<std::string_view>* macro(std::string_view name) const;

private:
    void findMacros();

    std::string text_;
    Lexed lexed_;
    std::vector<std::size_t> lineStarts_;
    std::map<std::string_view, std::vector<std::string_view>> macros_;
    mutable std::once_flag parsed_;
    mutable std::unique_ptr<Syntax> syntax_;
};

} // namespace dpucheck::adapters
