#pragma once

#include <filesystem>

namespace dpucheck::server {

/// The one name of a file, whichever symbolic links lead to it. The file need not exist.
std::filesystem::path resolved(const std::filesystem::path& file);

/// C, C++ or assembly, by its name.
bool isProgramSource(const std::filesystem::path& file);

} // namespace dpucheck::server
