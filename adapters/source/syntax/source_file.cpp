#include "adapters/source/syntax/source_file.h"

#include "adapters/source/syntax/directives.h"
#include "base/file_state.h"

#include <algorithm>

namespace dpucheck::adapters {
namespace {

constexpr std::uintmax_t kMaxSourceBytes = 64 << 20;
constexpr std::string_view kBlanks = " \t\r\f\v";

} // namespace

std::optional<std::string> readSourceText(const std::filesystem::path& file) {
    std::optional<std::string> text = base::readFile(file, kMaxSourceBytes);
    if (!text || (!text->starts_with("\xff\xfe") && !text->starts_with("\xfe\xff")))
        return text;
    const std::size_t high = text->front() == '\xfe' ? 0 : 1;
    std::u16string units;
    for (std::size_t at = 2; at + 1 < text->size(); at += 2)
        units += static_cast<char16_t>(static_cast<std::uint8_t>((*text)[at + high]) << 8 |
                                       static_cast<std::uint8_t>((*text)[at + 1 - high]));
    try {
        return std::filesystem::path(units).string();
    } catch (const std::filesystem::filesystem_error&) {
        return text;
    }
}

SourceFile::SourceFile(std::shared_ptr<const std::string> text) : shared_(std::move(text)), lexed_(lex(text_)) {
    for (std::size_t at = 0; at < text_.size(); at = std::min(code().find('\n', at), text_.size()) + 1)
        lineStarts_.push_back(at);
    findMacros();
}

std::shared_ptr<const SourceFile> SourceFile::read(const std::filesystem::path& file) {
    std::optional<std::string> text = readSourceText(file);
    return text ? std::make_shared<SourceFile>(std::move(*text)) : nullptr;
}

bool SourceFile::hasSameCode(const SourceFile& other) const {
    const auto codeOf = [](const SourceFile& file, std::uint32_t number) {
        const std::string_view whole = file.code(file.line(number));
        return whole.substr(0, whole.find_last_not_of(kBlanks) + 1);
    };
    for (std::uint32_t number = 1; number <= std::max(lineCount(), other.lineCount()); ++number)
        if (codeOf(*this, number) != codeOf(other, number))
            return false;
    return true;
}

void SourceFile::findMacros() {
    int conditions = 0;
    for (const Directive& directive : directivesIn(*this)) {
        const std::vector<std::string_view>& words = directive.words;
        conditions += words[0].starts_with("if") ? 1 : words[0] == "endif" ? -1 : 0;
        if (words.size() < 2 || words[0] != "define")
            continue;
        const Macro macro = macroOf(*this, directive);
        const std::vector<std::string_view> parameters = wordsOf(macro.parameters);
        fixedMacros_[words[1]] = conditions == 0 && !macros_.contains(words[1]) ? macro : Macro{};
        std::vector<std::string_view>& used = macros_[words[1]];
        for (const std::string_view word : wordsOf(macro.body))
            if (std::ranges::find(parameters, word) == parameters.end())
                used.push_back(word);
    }
}

std::string_view SourceFile::text(Extent extent) const {
    return std::string_view(text_).substr(extent.begin, extent.end - extent.begin);
}

std::string_view SourceFile::code(Extent extent) const {
    return code().substr(extent.begin, extent.end - extent.begin);
}

Extent SourceFile::line(std::uint32_t number) const {
    if (number == 0 || number > lineCount())
        return {};
    Extent extent{lineStarts_[number - 1], number < lineCount() ? lineStarts_[number] : text_.size()};
    while (!extent.empty() && (text_[extent.end - 1] == '\n' || text_[extent.end - 1] == '\r'))
        --extent.end;
    return extent;
}

Extent SourceFile::codeOfLine(std::uint32_t number) const {
    const Extent whole = line(number);
    const std::size_t first = code(whole).find_first_not_of(kBlanks);
    if (first == std::string_view::npos)
        return {whole.begin, whole.begin};
    return {whole.begin + first, whole.begin + code(whole).find_last_not_of(kBlanks) + 1};
}

SourceFile::Position SourceFile::positionOf(std::size_t offset) const {
    const auto next = std::ranges::upper_bound(lineStarts_, offset);
    if (next == lineStarts_.begin())
        return {1, 1};
    return {static_cast<std::uint32_t>(next - lineStarts_.begin()), static_cast<std::uint32_t>(offset - next[-1] + 1)};
}

const Syntax& SourceFile::syntaxAt(std::size_t offset) const {
    const std::lock_guard lock(mutex_);
    if (pieces_.empty())
        pieces_ = piecesOf(code());
    const auto piece = std::partition_point(pieces_.begin(), pieces_.end() - 1,
                                            [&](const Piece& one) { return one.extent.end <= offset; });
    return parsed_.try_emplace(piece - pieces_.begin(), code(), *piece).first->second;
}

const Node* SourceFile::tokenAt(Position position) const {
    const Extent whole = line(position.line);
    if (position.column == 0 || position.column > whole.end - whole.begin)
        return nullptr;
    return tokenAt(whole.begin + position.column - 1);
}

const std::vector<std::string_view>* SourceFile::macro(std::string_view name) const {
    const auto found = macros_.find(name);
    return found == macros_.end() ? nullptr : &found->second;
}

SourceFile::Macro SourceFile::definitionOf(std::string_view name) const {
    const auto found = fixedMacros_.find(name);
    return found == fixedMacros_.end() ? Macro{} : found->second;
}

LoneExpression::LoneExpression(std::string_view text) : file_("int x = (" + std::string(text) + "\n);") {
    constexpr std::size_t kBracket = 8;
    const Node* bracket = file_.tokenAt(kBracket);
    const Node* whole = bracket ? bracket->parent : nullptr;
    if (whole && whole->type == "parenthesized_expression" && whole->children.size() == 3 &&
        whole->extent.end + 1 == file_.code().size() && !file_.syntaxAt(0).root().broken)
        root_ = whole->children[1];
}

} // namespace dpucheck::adapters
