#pragma once

#include "adapters/source/syntax/source_file.h"
#include "rules/findings/finding.h"

namespace dpucheck::adapters {

/// Restates locations as code hosts count them: files from the top of the checkout, and columns in UTF-16 units.
class Checkout {
public:
    /// `top` counts only if `project` is inside it; otherwise the project is the top.
    Checkout(const std::filesystem::path& project, const std::filesystem::path& top);

    /// Columns stay as they are if the source cannot be read.
    rules::Location locate(rules::Location location);

private:
    std::filesystem::path project_;
    std::filesystem::path top_;
    std::filesystem::path workingFolder_; ///< Stands in for the top, for files outside it.
    std::map<std::string, std::shared_ptr<const SourceFile>> sources_;
};

} // namespace dpucheck::adapters
