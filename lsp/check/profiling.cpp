#include "check/profiling.h"

namespace dpucheck {
namespace {

Profile::FunctionName nameOfFunction(const Executable& executable, const Scope& scope) {
    if (scope.runtime || scope.declared.line == 0)
        return {"", 0, std::string(scope.function)};
    return {executable.sources.displayPath(scope.declared.file), scope.declared.line, std::string(scope.function)};
}

void addFunctions(Profile& profile, const Executable& executable, const Usage& usage) {
    const std::vector<Slot>& code = executable.program->code;
    for (std::size_t pc = 0; pc < code.size(); ++pc) {
        const Slot& slot = code[pc];
        const Usage::AtPc& counts = usage.code[pc];
        const Scope* user = slot.userScope();
        if (slot.scopes.empty() || (user == nullptr && counts.instructions == 0))
            continue;
        profile.functions[nameOfFunction(executable, user != nullptr ? *user : slot.scopes.back())].add(
            {counts.instructions, counts.dmas, counts.dmaBytes});
        if (slot.function != nullptr && slot.function->code.begin == pc) {
            Profile::OfFunction& function = profile.functions[nameOfFunction(executable, slot.scopes.back())];
            function.calls += counts.calls;
            function.add({.stackPeak = counts.stackPeak});
        }
    }
}

} // namespace

Profile profileOf(const Executable& executable, const ProjectFiles&, const Usage& usage) {
    Profile profile;
    if (usage.launches != 0)
        addFunctions(profile, executable, usage);
    return profile;
}

} // namespace dpucheck
