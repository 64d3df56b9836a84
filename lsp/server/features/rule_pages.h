#pragma once

#include "rules/config/config.h"

#include <map>
#include <memory>
#include <string>

namespace dpucheck::server {

/// The rules' pages as files in the user's cache, so that any editor opens them with no network.
class RulePages {
public:
    /// Empty if there is no such rule, or the page cannot be written.
    const std::string& uriOf(const std::shared_ptr<const rules::Config>& config, const std::string& rule);

private:
    std::shared_ptr<const rules::Config> config_;
    std::map<std::string, std::string> uris_; ///< Of its rules.
};

} // namespace dpucheck::server
