#pragma once

#include "adapters/source/files/matching.h"

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace dpucheck::server {

/// How near to a stretch of text its code has changed. Comments and spacing do not count.
enum class Edited : std::uint8_t { No, OnItsLine, BesideIt, Itself };

/// Finds the places of one version of a C file in another, from the two texts alone.
class TextMap {
public:
    struct Placed {
        adapters::Extent extent;
        Edited edited = Edited::No;
    };

    TextMap(std::shared_ptr<const adapters::SourceFile> before, std::shared_ptr<const adapters::SourceFile> after);

    const adapters::SourceFile& before() const { return *before_; }
    /// What has become of a line, counted from 1. Nothing if it is gone.
    std::optional<std::uint32_t> lineOf(std::uint32_t line);
    /// What is gone is put on the line that follows the gap.
    Placed place(adapters::Extent extent);

private:
    std::optional<std::uint32_t> mostSimilar(std::uint32_t line) const;
    /// The first line of `after` beyond those that are matched by lines above `line`.
    std::uint32_t gapAt(std::uint32_t line) const;
    std::optional<std::size_t> follow(std::size_t offset, bool isEnd);

    std::shared_ptr<const adapters::SourceFile> before_, after_;
    adapters::Matches matches_;
    std::vector<bool> isMatched_; ///< For each line of `after`.
    std::map<std::uint32_t, std::optional<std::uint32_t>> guesses_;
};

} // namespace dpucheck::server
