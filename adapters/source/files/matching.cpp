#include "adapters/source/files/matching.h"

#include <span>
#include <unordered_set>

#include <dtl/dtl.hpp>

namespace dpucheck::adapters {
namespace {

Pieces unindentedLinesOf(const SourceFile& file) {
    Pieces lines;
    for (std::uint32_t number = 1; number <= file.lineCount(); ++number) {
        const std::string_view line = file.text(file.line(number));
        lines.push_back(line.substr(std::min(line.find_first_not_of(" \t\r\n"), line.size())));
    }
    return lines;
}

/// The pieces that the other side has too. Leaving out the rest keeps a rewritten file quick to compare.
struct SharedPieces {
    SharedPieces(std::span<const std::string_view> own, const Pieces& other) {
        const std::unordered_set<std::string_view> present(other.begin(), other.end());
        for (std::size_t index = 0; index < own.size(); ++index) {
            if (present.contains(own[index])) {
                pieces.push_back(own[index]);
                indices.push_back(index);
            }
        }
    }

    Pieces pieces;
    std::vector<std::size_t> indices;
};

} // namespace

Matches match(const Pieces& before, const Pieces& after) {
    Matches matches(before.size());
    std::size_t start = 0, rows = before.size(), columns = after.size();
    for (; rows > 0 && columns > 0 && before[start] == after[start]; ++start, --rows, --columns)
        matches[start] = start;
    for (; rows > 0 && columns > 0 && before[start + rows - 1] == after[start + columns - 1]; --rows, --columns)
        matches[start + rows - 1] = start + columns - 1;
    const SharedPieces old{std::span(before).subspan(start, rows), after};
    const SharedPieces now{std::span(after).subspan(start, columns), before};
    dtl::Diff<std::string_view> diff(old.pieces, now.pieces);
    diff.compose();
    std::size_t inOld = 0, inNew = 0;
    for (const auto& [piece, edit] : diff.getSes().getSequence()) {
        if (edit.type == dtl::SES_COMMON)
            matches[start + old.indices[inOld]] = start + now.indices[inNew];
        inOld += edit.type != dtl::SES_ADD ? 1 : 0;
        inNew += edit.type != dtl::SES_DELETE ? 1 : 0;
    }
    return matches;
}

Matches matchLines(const SourceFile& before, const SourceFile& after) {
    return match(unindentedLinesOf(before), unindentedLinesOf(after));
}

} // namespace dpucheck::adapters
