#pragma once

#include "rules/findings/report.h"

#include <filesystem>
#include <map>

namespace dpucheck::adapters {

/// The findings that a project has decided to live with for now.
class Baseline {
public:
    /// Throws Error, which names the file.
    static Baseline read(const std::filesystem::path& file);
    /// The file that accepts the findings of `report`, and those that a baseline silenced in it.
    static std::string textOf(const rules::Report& report);

    /// Marks the accepted ones among the findings that nothing else has silenced.
    void silence(std::vector<rules::Finding>& findings) const;

private:
    struct Entry {
        std::set<std::string> expressions;
        std::set<std::string> objects;
    };

    std::map<std::string, Entry> entries_; ///< By fingerprint.
};

} // namespace dpucheck::adapters
