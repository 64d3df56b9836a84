#pragma once

#include "adapters/report/text/terminal.h"
#include "adapters/source/syntax/source_file.h"
#include "rules/findings/finding.h"

namespace dpucheck::adapters {

/// A range to underline.
struct Mark {
    rules::Location location;
    std::string label;
    char underline = '-';
    std::string_view colour;
};

/// The left margin of one finding, as wide as its greatest line number.
struct Gutter {
    Palette palette;
    std::size_t width = 1;

    /// "11 |", or with line 0 "   |".
    std::string bar(std::uint32_t line = 0) const;
    /// "  --> main.c:11:20\n".
    std::string arrow(std::string_view place) const;
    /// "   = text\n".
    std::string remark(std::string_view text) const;
};

/// The marked lines of one file in order, each followed by its underlines.
std::string excerpt(const SourceFile& file, const std::vector<Mark>& marks, const Gutter& gutter);

} // namespace dpucheck::adapters
