#include "cli/dpugrind.h"

#include "engine/text.h"

#include <charconv>

namespace dpucheck {
namespace {

int taskletNamed(const std::string& text) {
    int tasklet = -1;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data(), end, tasklet).ptr != end || tasklet < 0 ||
        tasklet >= static_cast<int>(kMaxTasklets))
        throw Error(concat("-t needs a tasklet's number, from 0 to ", kMaxTasklets - 1, ", not `", text, '`'));
    return tasklet;
}

} // namespace

std::shared_ptr<const Config> withDpugrindOptions(std::shared_ptr<const Config> config, const Arguments& arguments) {
    if (!arguments.thread && !arguments.restrictMram)
        return config;
    auto changed = std::make_shared<Config>(*config);
    if (arguments.thread)
        changed->onlyTasklet = taskletNamed(*arguments.thread);
    for (Rule& rule : changed->rules)
        if (arguments.restrictMram && rule.id == "restricted-mram")
            rule.enabled = true;
    return changed;
}

} // namespace dpucheck
