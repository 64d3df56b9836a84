#include "cli/check_options.h"

namespace dpucheck::cli {

check::CheckOptions replayOptionsOf(const Arguments& arguments, const rules::Config& config) {
    check::CheckOptions options{.project = config.folder, .verify = arguments.verify, .jobs = arguments.jobs};
    options.programs.assign(arguments.programs.begin(), arguments.programs.end());
    for (const auto& [from, to] : arguments.pathMap)
        options.pathMap.emplace_back(from, std::filesystem::absolute(to).lexically_normal());
    return options;
}

} // namespace dpucheck::cli
