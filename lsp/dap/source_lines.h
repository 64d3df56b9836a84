#pragma once

#include "adapters/source/files/matching.h"

namespace dpucheck::dap {

/// Carries the lines of one file between the run and the editor. A line goes to an equal one, or to the one in its
/// place if as many lines were changed as replace them.
class SourceLines {
public:
    /// Of a file that is the same in both.
    explicit SourceLines(std::string file) : file_(std::move(file)) {}
    SourceLines(std::string file, const adapters::SourceFile& inRun, const adapters::SourceFile& inEditor);

    /// As reports name it.
    const std::string& file() const { return file_; }
    /// Throws Error if the run has no such line.
    std::uint32_t inRun(std::uint32_t line) const;
    /// Nothing if it is gone.
    std::optional<std::uint32_t> inEditor(std::uint32_t line) const;

private:
    std::string file_;
    std::optional<adapters::Matches> toEditor_;
};

} // namespace dpucheck::dap
