#pragma once

#include <filesystem>
#include <string_view>

namespace dpucheck {

/// Leaves `file` with all of `text`, or as it was. A link is followed, permissions are kept, and a device or pipe is
/// written in place. Throws Error, which names the file.
void writeFileAtomically(const std::filesystem::path& file, std::string_view text);

} // namespace dpucheck
