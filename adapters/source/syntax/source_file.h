#pragma once

#include "adapters/source/syntax/syntax.h"

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

namespace dpucheck::adapters {

/// In UTF-8 if it was saved as UTF-16. Nothing unless `file` is a readable regular file of a size that source can have.
std::optional<std::string> readSourceText(const std::filesystem::path& file);

/// The text of one C file, parsed when its syntax is first asked for. Thread-safe.
class SourceFile {
public:
    /// From 1; columns are bytes.
    struct Position {
        std::uint32_t line = 0;
        std::uint32_t column = 0;
    };
    struct Macro {
        std::string_view parameters, body; ///< The first with its parentheses, if it has any.
    };

    explicit SourceFile(std::string text) : SourceFile(std::make_shared<const std::string>(std::move(text))) {}
    explicit SourceFile(std::shared_ptr<const std::string> text);
    /// Null if `readSourceText` has nothing.
    static std::shared_ptr<const SourceFile> read(const std::filesystem::path& file);

    const std::shared_ptr<const std::string>& text() const { return shared_; }
    /// Whether only comments and the ends of lines differ.
    bool hasSameCode(const SourceFile& other) const;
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

    /// Of the piece that holds the offset.
    const Syntax& syntaxAt(std::size_t offset) const;
    const Node* tokenAt(std::size_t offset) const { return syntaxAt(offset).tokenAt(offset); }
    /// The token that starts exactly there, if any.
    const Node* tokenAt(Position position) const;
    /// The words in the bodies of this file's macros of that name, without their parameters. Null if it has none.
    const std::vector<std::string_view>* macro(std::string_view name) const;
    /// Empty unless the file defines it once, and under no condition.
    Macro definitionOf(std::string_view name) const;
    /// The body of such a macro, if it has no parameters.
    std::string_view fixedMacro(std::string_view name) const {
        return definitionOf(name).parameters.empty() ? definitionOf(name).body : "";
    }

private:
    void findMacros();

    std::shared_ptr<const std::string> shared_;
    const std::string& text_ = *shared_;
    Lexed lexed_;
    std::vector<std::size_t> lineStarts_;
    std::map<std::string_view, std::vector<std::string_view>> macros_;
    std::map<std::string_view, Macro> fixedMacros_;
    mutable std::mutex mutex_;
    mutable std::vector<Piece> pieces_;
    mutable std::map<std::size_t, Syntax> parsed_; ///< By the index of the piece.
};

/// An expression that is parsed on its own.
class LoneExpression {
public:
    explicit LoneExpression(std::string_view text);

    const SourceFile& file() const { return file_; }
    /// Null if the text is not one expression.
    const Node* root() const { return root_; }

private:
    SourceFile file_;
    const Node* root_ = nullptr;
};

} // namespace dpucheck::adapters
