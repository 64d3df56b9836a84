#include "adapters/report/checkout.h"

#include "adapters/report/text/terminal.h"

namespace dpucheck::adapters {
namespace {

namespace fs = std::filesystem;

/// Empty if `path` is outside `folder`.
fs::path pathBelow(const fs::path& path, const fs::path& folder) {
    const fs::path relative = path.lexically_normal().lexically_relative(folder);
    return relative.empty() || *relative.begin() == ".." ? fs::path() : relative;
}

std::uint32_t utf16ColumnIn(const SourceFile& source, std::uint32_t line, std::uint32_t column) {
    constexpr std::size_t kBytesOfSurrogatePair = 4;
    const std::string_view text = source.text(source.line(line));
    if (column == 0 || column > text.size() + 1)
        return column;
    const std::vector<Glyph> glyphs = glyphsOf(text.substr(0, column - 1));
    std::uint32_t units = 1;
    for (std::size_t index = 0; index < glyphs.size(); ++index) {
        const std::size_t end = index + 1 < glyphs.size() ? glyphs[index + 1].offset : column - 1;
        const bool isByteOrderMark = line == 1 && index == 0 && glyphs[index].text.empty();
        if (!isByteOrderMark)
            units += end - glyphs[index].offset == kBytesOfSurrogatePair ? 2 : 1;
    }
    return units;
}

} // namespace

Checkout::Checkout(const fs::path& project, const fs::path& top) {
    std::error_code ignored;
    project_ = fs::weakly_canonical(project, ignored);
    top_ = fs::weakly_canonical(top, ignored);
    if (top.empty() || pathBelow(project_, top_).empty())
        top_ = project_;
    workingFolder_ = fs::current_path(ignored);
}

rules::Location Checkout::locate(rules::Location location) {
    if (location.file.empty())
        return location;
    const fs::path file = project_ / location.file;
    if (location.column != 0) {
        const auto [entry, isNew] = sources_.try_emplace(location.file);
        if (isNew)
            entry->second = location.text ? std::make_shared<SourceFile>(location.text) : SourceFile::read(file);
        if (const SourceFile* source = entry->second.get()) {
            location.column = utf16ColumnIn(*source, location.line, location.column);
            location.endColumn = utf16ColumnIn(*source, location.endLine, location.endColumn);
        }
    }
    if (const fs::path inside = pathBelow(file, top_); !inside.empty())
        location.file = inside.string();
    else if (const fs::path here = pathBelow(file, workingFolder_); !here.empty())
        location.file = here.string();
    return location;
}

} // namespace dpucheck::adapters
