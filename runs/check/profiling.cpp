#include "check/profiling.h"

#include "base/text.h"
#include "check/line_counts.h"
#include "engine/code/runtime_symbols.h"
#include "rules/fields/words.h"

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

rules::Profile::OfMram profileOfRange(const Executable& executable, const engine::Usage::OfMram& range) {
    const engine::Program& program = *executable.program;
    const auto placeOf = [&](const engine::SharedStack& stack) {
        return !stack ? "" : stack->frames.empty() ? "yes" : executable.sources.nameOf(stack->line());
    };
    const engine::Scope* writer = range.writer ? program.code.at(*range.writer).userScope() : nullptr;
    const std::int64_t start =
        range.variable ? range.variable->address : std::min<std::int64_t>(program.mramHeapStart, range.span.begin);
    return {range.variable ? range.variable->name : "",
            static_cast<std::uint32_t>(range.span.begin - start),
            static_cast<std::uint32_t>(range.span.end - range.span.begin),
            placeOf(range.sent),
            writer && writer->at.line != 0
                ? base::concat(executable.sources.displayPath(writer->at.file), ':', writer->at.line)
                : "",
            placeOf(range.fetched),
            static_cast<std::uint32_t>(range.readBytes),
            static_cast<std::uint32_t>(range.writtenBytes)};
}

void addSpins(engine::Usage& usage, const engine::Program& program,
              const std::map<std::uint32_t, std::uint64_t>& spins) {
    if (spins.empty())
        return;
    const engine::RuntimeSymbols symbols(program);
    for (const auto& [bit, count] : spins) {
        engine::LockName name{"", bit};
        for (const engine::RuntimeSymbols::NamedLock& lock : symbols.locks())
            if (bit - lock.bit < lock.count)
                name.symbol = lock.count == 1 ? lock.name : base::concat(lock.name, '[', bit - lock.bit, ']');
        for (auto& [known, lock] : usage.locks)
            if (name.symbol.empty() ? known == name : known.symbol == name.symbol)
                lock.spins += count;
    }
}

} // namespace

rules::Profile profileOf(const Executable& executable, const engine::Machine& machine, const std::string& dpu,
                         const std::map<std::uint32_t, std::uint64_t>& skippedSpins) {
    engine::Usage usage = machine.usage();
    addSpins(usage, *executable.program, skippedSpins);
    rules::Profile profile;
    if (usage.launches == 0)
        return profile;
    addFunctions(profile, executable, usage);
    rules::Profile::OfProgram& program = profile.programs[executable.project.display(executable.path)];
    program = profileOfProgram(*executable.program, usage);
    for (const engine::Usage::OfMram& range : machine.mapOfMram())
        program.mram.push_back(profileOfRange(executable, range));
    program.mramDpu = program.mram.empty() ? "" : dpu;
    profile.files = countLines(executable, usage);
    return profile;
}

} // namespace dpucheck::check
