#include "engine/state/counters.h"

namespace dpucheck::engine {

void Counters::load(std::span<const Tasklet> threads, std::size_t slots) {
    executed_.assign(slots + 1, 0);
    code_ = base::SparseArray<Usage::AtPc>(slots);
    total_ = {};
    clearLaunch(threads);
}

void Counters::startLaunch(std::span<const Tasklet> threads) {
    addLaunch(total_, threads);
    clearLaunch(threads);
    ++total_.launches;
}

void Counters::countDma(const Tasklet& tasklet, Pc userPc, std::uint32_t bytes) {
    Usage::AtPc& usage = code_.edit(userPc);
    ++usage.dmas;
    usage.dmaBytes += bytes;
    ++launch_[tasklet.id].dmas;
    launch_[tasklet.id].dmaBytes += bytes;
}

void Counters::countCall(Pc entry, std::int64_t stackUsed) {
    Usage::AtPc& usage = code_.edit(entry);
    ++usage.calls;
    usage.stackPeak = std::max<std::int64_t>(usage.stackPeak, stackUsed);
}

Usage::OfTasklet Counters::inLaunch(const Tasklet& tasklet) const {
    Usage::OfTasklet usage = launch_[tasklet.id];
    usage.instructions = tasklet.instructions - usage.instructions;
    return usage;
}

Usage Counters::total(std::span<const Tasklet> threads) const {
    Usage usage = total_;
    usage.code.reserve(code_.size());
    for (std::size_t pc = 0; pc < code_.size(); ++pc)
        usage.code.emplace_back(code_[pc]).instructions = executed_[pc];
    addLaunch(usage, threads);
    return usage;
}

void Counters::addLaunch(Usage& usage, std::span<const Tasklet> threads) const {
    for (const Tasklet& tasklet : threads) {
        const Usage::OfTasklet launch = inLaunch(tasklet);
        Usage::OfTasklet& total = usage.tasklets.at(tasklet.id);
        total.instructions += launch.instructions;
        total.dmas += launch.dmas;
        total.dmaBytes += launch.dmaBytes;
        total.stackPeak = std::max(total.stackPeak, launch.stackPeak);
    }
}

void Counters::clearLaunch(std::span<const Tasklet> threads) {
    for (const Tasklet& tasklet : threads)
        launch_[tasklet.id] = {.instructions = tasklet.instructions};
}

} // namespace dpucheck::engine
