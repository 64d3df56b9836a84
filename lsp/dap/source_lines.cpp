#include "dap/source_lines.h"

#include "base/error.h"

#include <algorithm>

namespace dpucheck::dap {

SourceLines::SourceLines(std::string file, const adapters::SourceFile& inRun, const adapters::SourceFile& inEditor)
    : file_(std::move(file)) {
    adapters::Matches matches = adapters::matchLines(inRun, inEditor);
    std::size_t gapInRun = 0, gapInEditor = 0;
    for (std::size_t line = 0; line <= matches.size(); ++line) {
        const std::optional<std::size_t> partner = line < matches.size() ? matches[line] : inEditor.lineCount();
        if (!partner)
            continue;
        for (; gapInRun < line && line - gapInRun == *partner - gapInEditor; ++gapInRun)
            matches[gapInRun] = gapInEditor++;
        gapInRun = line + 1;
        gapInEditor = *partner + 1;
    }
    toEditor_ = std::move(matches);
}

std::uint32_t SourceLines::inRun(std::uint32_t line) const {
    if (!toEditor_)
        return line;
    const auto found = std::ranges::find(*toEditor_, std::optional<std::size_t>(line - 1));
    if (found == toEditor_->end())
        throw base::Error("this line was edited since the run; set the breakpoint in the copy that the debugger "
                          "shows, or run again");
    return found - toEditor_->begin() + 1;
}

std::optional<std::uint32_t> SourceLines::inEditor(std::uint32_t line) const {
    if (!toEditor_)
        return line;
    const std::optional<std::size_t> partner = line - 1 < toEditor_->size() ? (*toEditor_)[line - 1] : std::nullopt;
    return partner ? std::optional<std::uint32_t>(*partner + 1) : std::nullopt;
}

} // namespace dpucheck::dap
