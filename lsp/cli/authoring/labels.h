#pragma once

// The comments in C source that say what --test-rules must find.

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace dpucheck::cli {

/// One rule of one label.
struct Label {
    enum class Kind : std::uint8_t { Expect, ExpectOneOf, Allow, AllowAnywhere };

    Kind kind = Kind::Expect;
    std::string rule; ///< Empty if the label names none.
    std::filesystem::path file;
    std::uint32_t line = 0;
    std::uint32_t column = 0;
    std::string lineText;
};

bool isSourceName(const std::filesystem::path& file);

/// In order of position. Throws Error if the file cannot be read.
std::vector<Label> readLabels(const std::filesystem::path& file);

} // namespace dpucheck::cli
