#include "server/workspace/paths.h"

#include <algorithm>

namespace dpucheck::server {

std::filesystem::path resolved(const std::filesystem::path& file) {
    std::error_code error;
    const std::filesystem::path real = std::filesystem::weakly_canonical(file, error);
    const std::filesystem::path& name = error ? file : real;
    return name.has_filename() ? name : name.parent_path();
}

bool isProgramSource(const std::filesystem::path& file) {
    const std::filesystem::path extension = file.extension();
    return extension == ".c" || extension == ".h" || extension == ".S";
}

bool isInside(const std::filesystem::path& file, const std::filesystem::path& folder) {
    return std::mismatch(folder.begin(), folder.end(), file.begin(), file.end()).first == folder.end();
}

} // namespace dpucheck::server
