#include "server/text/paths.h"

#include <algorithm>
#include <array>

namespace dpucheck::server {

std::filesystem::path resolved(const std::filesystem::path& file) {
    std::error_code error;
    const std::filesystem::path real = std::filesystem::weakly_canonical(file, error);
    const std::filesystem::path& name = error ? file : real;
    return name.has_filename() ? name : name.parent_path();
}

std::filesystem::path Resolver::operator()(const std::filesystem::path& file) {
    if (std::error_code ignored; !is_regular_file(symlink_status(file, ignored)) || file.is_relative())
        return resolved(file);
    if (std::filesystem::path folder = file.parent_path(); folder != folder_)
        realFolder_ = resolved(folder_ = std::move(folder));
    return realFolder_ / file.filename();
}

bool isProgramSource(const std::filesystem::path& file) {
    constexpr std::array kExtensions{".c", ".h", ".S", ".s", ".inc", ".cc", ".cpp", ".cxx", ".hpp"};
    return std::ranges::count(kExtensions, file.extension().native()) != 0;
}

} // namespace dpucheck::server
