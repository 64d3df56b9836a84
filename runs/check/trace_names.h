#pragma once

#include "adapters/project_files.h"

#include <string>

namespace dpucheck::check {

/// Whether a file is named as the simulator names its traces, compressed in any way or not.
bool isTraceName(const std::filesystem::path& file);
/// "trace-001a-00".
std::string traceNameOf(unsigned rank, unsigned member);

/// The `RRRR-DD` of a trace's name, else the file's name; "stdin" for "-".
std::string dpuNameOf(const std::filesystem::path& trace);

/// How problems name a trace.
std::string traceDisplayName(const adapters::ProjectFiles& project, const std::filesystem::path& trace);

} // namespace dpucheck::check
