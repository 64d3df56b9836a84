#pragma once

#include <filesystem>
#include <string_view>

namespace dpucheck::check {

/// A config that changes nothing, with examples that work once their `#` is taken off.
std::string_view starterConfig();

/// Writes it as the `.dpucheck.yaml` of `folder`, and gives that path. Throws Error if the file exists already or
/// cannot be written.
std::filesystem::path writeStarterConfig(const std::filesystem::path& folder);

} // namespace dpucheck::check
