#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>

namespace dpucheck::adapters {

class SourceFile;

/// A source as it was in a run.
struct KeptSource {
    std::string name;            ///< As the run's report had it.
    std::filesystem::path place; ///< Where it is now, if it has moved together with the record of the run.
    std::shared_ptr<const SourceFile> file;
    std::set<std::uint32_t> changedLines; ///< As in a Realigned.
};

/// By the path in the debug information.
using KeptSources = std::map<std::string, KeptSource>;

} // namespace dpucheck::adapters
