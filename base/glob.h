#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace dpucheck::base {

/// Whether a name fits a glob, in which `*` stands for any text.
bool matchesGlob(const std::string& pattern, const std::string& text);

/// Whether a glob names the path or a folder above it. `*` stays within one folder; `**` stands for any folders.
/// A glob without a slash may match at any depth.
bool matchesPath(const std::string& pattern, const std::string& path);

/// The existing files and folders that a glob names, in order. `**` stands for any folders but hidden ones.
std::vector<std::filesystem::path> expandGlob(const std::filesystem::path& pattern);

bool hasWildcards(std::string_view text);

} // namespace dpucheck::base
