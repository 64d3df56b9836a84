#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace dpucheck::base {

/// Leaves `file` with all of `text`, or as it was. A link is followed and permissions are kept. A device, a pipe or an
/// open descriptor such as /dev/stdout is written in place. Throws Error, which names the file.
void writeFileAtomically(const std::filesystem::path& file, std::string_view text);
/// Likewise, with the parts that `next` gives until one is empty. What that throws passes through.
void writeFileAtomically(const std::filesystem::path& file, const std::function<std::string_view()>& next);

/// Puts a new file in the place of `file`, by way of the free name `draft`. Follows no link. Throws Error.
void replaceFile(const std::filesystem::path& file, const std::filesystem::path& draft, std::string_view text);

/// Throws the Error that writing `file` is bound to throw, so that no long work is done in vain.
void requireWritable(const std::filesystem::path& file);

/// Waits for a slow reader, even if the descriptor is non-blocking.
std::error_code writeToDescriptor(int descriptor, std::string_view text);

} // namespace dpucheck::base
