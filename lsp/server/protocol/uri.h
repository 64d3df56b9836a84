#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace dpucheck::server {

std::string uriOf(const std::filesystem::path& file);

/// Nothing unless `uri` names a file of this machine.
std::optional<std::filesystem::path> pathOf(std::string_view uri);

/// The one name of a file, whichever symbolic links lead to it. The file need not exist.
std::filesystem::path resolved(const std::filesystem::path& file);

/// C or assembly, by its name.
bool isProgramSource(const std::filesystem::path& file);

bool isInside(const std::filesystem::path& file, const std::filesystem::path& folder);

} // namespace dpucheck::server
