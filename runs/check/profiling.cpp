#include "check/profiling.h"

#include "rules/fields/words.h"

#include "check/line_counts.h"

#include <algorithm>

namespace dpucheck::check {
namespace {

rules::Profile::FunctionName nameOfFunction(const Executable& executable, const engine::Scope& scope) {
    if (scope.runtime || scope.declared.line == 0)
        return {"", 0, std::string(scope.function)};
    return {executable.sources.displayPath(scope.declared.file), scope.declared.line, std::string(scope.function)};
}

void addFunctions(rules::Profile& profile, const Executable& executable, const engine::Usage& usage) {
    const std::vector<engine::Slot>& code = executable.program->code;
    for (std::size_t pc = 0; pc < code.size(); ++pc) {
        const engine::Slot& slot = code[pc];
        const engine::Usage::AtPc& counts = usage.code[pc];
        const engine::Scope* user = slot.userScope();
        if (slot.scopes.empty() || (user == nullptr && counts.instructions == 0))
            continue;
        profile.functions[nameOfFunction(executable, user != nullptr ? *user : slot.scopes.back())].add(
            {counts.instructions, counts.dmas, counts.dmaBytes});
        if (slot.function != nullptr && slot.function->code.begin == pc) {
            rules::Profile::OfFunction& function = profile.functions[nameOfFunction(executable, slot.scopes.back())];
            function.calls += counts.calls;
            function.add({.stackPeak = counts.stackPeak});
        }
    }
}

rules::Profile::OfProgram profileOfProgram(const engine::Program& program, const engine::Usage& usage) {
    rules::Profile::OfProgram result{.launches = usage.launches};
    for (std::uint32_t id = 0; id < usage.tasklets.size(); ++id) {
        const engine::Usage::OfTasklet& work = usage.tasklets.at(id);
        const std::uint32_t stackSize = program.stacks.at(id).size;
        if (stackSize != 0 || work.instructions != 0)
            result.tasklets[id] = {{work.instructions, work.dmas, work.dmaBytes, work.stackPeak}, stackSize};
        result.wram.stacks += stackSize;
    }
    for (const auto& [name, lock] : usage.locks)
        result.locks[rules::inWords(name)] = {lock.acquisitions, lock.spins};
    result.wram.size = usage.wramBytes;
    result.wram.data = program.heapStart - std::min(program.heapStart, result.wram.stacks);
    result.wram.heapPeak = usage.heapPeak;
    return result;
}

} // namespace

rules::Profile profileOf(const Executable& executable, const adapters::ProjectFiles& project,
                         const engine::Usage& usage) {
    rules::Profile profile;
    if (usage.launches == 0)
        return profile;
    addFunctions(profile, executable, usage);
    profile.programs[project.display(executable.path)] = profileOfProgram(*executable.program, usage);
    profile.files = countLines(executable, usage);
    return profile;
}

} // namespace dpucheck::check
