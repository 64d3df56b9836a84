#include "check/recent_loads.h"

namespace dpucheck::check {

void RecentLoads::load(const Executable& executable, engine::Machine& machine, rules::Judge& judge) {
    const Load known = recall(executable);
    judge.use(*executable.config, known.docket);
    auto code = machine.load(*executable.program, executable.evidence, executable.config->allocators, known.code);
    if (auto docket = judge.commonDocket())
        remember({&executable, std::move(docket), std::move(code)});
}

RecentLoads::Load RecentLoads::recall(const Executable& executable) {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find(loads_, &executable, &Load::executable);
    return found != loads_.end() ? *found : Load();
}

void RecentLoads::remember(Load load) {
    constexpr std::size_t kMostLoads = 16;
    const std::lock_guard lock(mutex_);
    std::erase_if(loads_, [&](const Load& other) { return other.executable == load.executable; });
    loads_.push_front(std::move(load));
    if (loads_.size() > kMostLoads)
        loads_.pop_back();
}

} // namespace dpucheck::check
