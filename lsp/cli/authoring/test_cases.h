#pragma once

// Sorts the sources and traces under a folder into the cases of --test-rules.

#include "cli/authoring/labels.h"
#include "rules/config/config.h"

#include <map>

namespace dpucheck::cli {

struct TestCase {
    rules::ConfigResult loaded;
    std::vector<Label> labels;
    std::map<std::filesystem::path, std::vector<std::filesystem::path>> runs; ///< The traces, by their folder.
};

struct TestSuite {
    std::map<std::filesystem::path, TestCase> cases; ///< By their folder.
    std::vector<std::filesystem::path> untested;     ///< Labelled sources that no trace belongs to.
};

/// A trace's case is the nearest folder above it with sources in or below it; a source belongs to the nearest case
/// above it. `folder` is canonical. `config` replaces the config of every case. Throws Error for unreadable input.
TestSuite findTestCases(const std::filesystem::path& folder, const std::optional<std::filesystem::path>& config);

} // namespace dpucheck::cli
