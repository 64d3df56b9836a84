#include "cli/dpugrind.h"

#include "base/error.h"
#include "base/text.h"

#include <charconv>

namespace dpucheck::cli {
namespace {

int taskletNamed(const std::string& text) {
    int tasklet = -1;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data(), end, tasklet).ptr != end || tasklet < 0 ||
        tasklet >= static_cast<int>(dpu::kMaxTasklets))
        throw base::Error(
            base::concat("-t needs a tasklet's number, from 0 to ", dpu::kMaxTasklets - 1, ", not `", text, '`'));
    return tasklet;
}

} // namespace

std::shared_ptr<const rules::Config> withDpugrindOptions(std::shared_ptr<const rules::Config> config,
                                                         const Arguments& arguments) {
    if (!arguments.thread && !arguments.restrictMram)
        return config;
    auto changed = std::make_shared<rules::Config>(*config);
    if (arguments.thread)
        changed->onlyTasklet = taskletNamed(*arguments.thread);
    for (rules::Rule& rule : changed->rules)
        if (arguments.restrictMram && rule.dpugrind == rules::Counterpart::RestrictedMram)
            rule.enabled = true;
    return changed;
}

} // namespace dpucheck::cli
