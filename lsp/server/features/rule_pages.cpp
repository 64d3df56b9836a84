#include "server/features/rule_pages.h"

#include "adapters/source/placing/fingerprint.h"
#include "base/uri.h"
#include "base/write_file.h"
#include "rules/config/rule_page.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace dpucheck::server {
namespace {

namespace fs = std::filesystem;

fs::path cacheFolder() {
    const char *cache = std::getenv("XDG_CACHE_HOME"), *home = std::getenv("HOME");
    return cache && *cache ? fs::path(cache) : fs::path(home ? home : "") / ".cache";
}

std::string writePage(const rules::Rule& rule) try {
    const std::string page = rules::pageOf(rule);
    std::string name = rule.id + ".md";
    std::ranges::replace(name, '/', '-');
    const fs::path file = cacheFolder() / "dpucheck" / "rules" / adapters::digestOf({page}) / name;
    if (!file.is_absolute())
        return {};
    if (!fs::exists(file)) {
        fs::create_directories(file.parent_path());
        base::writeFileAtomically(file, page);
    }
    return base::uriOf(file);
} catch (const std::runtime_error&) {
    return {}; // The finding is whole without its link.
}

} // namespace

const std::string& RulePages::uriOf(const std::shared_ptr<const rules::Config>& config, const std::string& rule) {
    if (std::exchange(config_, config) != config)
        uris_.clear();
    const auto [entry, isNew] = uris_.try_emplace(rule);
    if (const rules::Rule* found = isNew && config ? config->findRule(rule) : nullptr)
        entry->second = writePage(*found);
    return entry->second;
}

} // namespace dpucheck::server
