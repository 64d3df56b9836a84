#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace dpucheck::base {

/// A `file:` URI, or for a relative path a relative reference.
std::string uriOf(const std::filesystem::path& file);

/// Nothing unless `uri` names a file of this machine.
std::optional<std::filesystem::path> pathOf(std::string_view uri);

} // namespace dpucheck::base
