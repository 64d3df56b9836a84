#include "rules/findings/profile.h"

#include <algorithm>

namespace dpucheck::rules {

void Profile::Work::add(const Work& other) {
    instructions += other.instructions;
    dmas += other.dmas;
    dmaBytes += other.dmaBytes;
    stackPeak = std::max(stackPeak, other.stackPeak);
}

std::uint32_t Profile::WramBudget::free() const {
    return size - std::min<std::uint64_t>(size, std::uint64_t{data} + stacks + heapPeak);
}

void Profile::OfProgram::add(const OfProgram& other) {
    launches += other.launches;
    if (!other.mram.empty() && (mram.empty() || other.mramDpu <= mramDpu)) {
        mramDpu = other.mramDpu;
        mram = other.mram;
    }
    for (const auto part : {&WramBudget::size, &WramBudget::data, &WramBudget::stacks, &WramBudget::heapPeak})
        wram.*part = std::max(wram.*part, other.wram.*part);
    for (const auto& [id, work] : other.tasklets) {
        OfTasklet& tasklet = tasklets[id];
        tasklet.add(work);
        tasklet.stackSize = std::max(tasklet.stackSize, work.stackSize);
    }
    for (const auto& [name, lock] : other.locks) {
        locks[name].acquisitions += lock.acquisitions;
        locks[name].spins += lock.spins;
    }
}

void Profile::OfFile::add(const OfFile& other) {
    text = text ? text : other.text;
    isMisplaced |= other.isMisplaced;
    for (const auto& [line, count] : other.lines)
        lines[line] += count;
    for (const auto& [function, count] : other.entries)
        entries[function] += count;
}

std::uint64_t Profile::OfFile::linesRun() const {
    return std::ranges::count_if(lines, [](const auto& line) { return line.second != 0; });
}

Profile::LineShare Profile::lineShare() const {
    LineShare share;
    for (const auto& [name, file] : files) {
        share.run += file.linesRun();
        share.total += file.lines.size();
    }
    return share;
}

void Profile::absorb(const Profile& other) {
    time.absorb(other.time);
    for (const auto& [name, program] : other.programs)
        programs[name].add(program);
    for (const auto& [name, file] : other.files)
        files[name].add(file);
    for (const auto& [name, work] : other.functions) {
        functions[name].add(work);
        functions[name].calls += work.calls;
    }
}

} // namespace dpucheck::rules
