#pragma once

#include <filesystem>

namespace dpucheck::server {

/// The one name of a file, whichever symbolic links lead to it. The file need not exist.
std::filesystem::path resolved(const std::filesystem::path& file);

/// `resolved` for many files in few folders, each of which it follows once.
class Resolver {
public:
    std::filesystem::path operator()(const std::filesystem::path& file);

private:
    std::filesystem::path folder_, realFolder_; ///< Of the last file.
};

/// C, C++ or assembly, by its name.
bool isProgramSource(const std::filesystem::path& file);

} // namespace dpucheck::server
