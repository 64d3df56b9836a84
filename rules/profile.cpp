#include "rules/profile.h"

#include <algorithm>

namespace dpucheck {

void Profile::Work::add(const Work& other) {
    instructions += other.instructions;
    dmas += other.dmas;
    dmaBytes += other.dmaBytes;
    stackPeak = std::max(stackPeak, other.stackPeak);
}

void Profile::absorb(const Profile& other) {
    for (const auto& [name, work] : other.functions) {
        functions[name].add(work);
        functions[name].calls += work.calls;
    }
}

} // namespace dpucheck
