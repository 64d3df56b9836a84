#include "check/profiling.h"

#include "base/text.h"
#include "rules/fields/words.h"

#include <algorithm>

namespace dpucheck::check {
namespace {

rules::Profile::FunctionName nameOfFunction(const Executable& executable, const engine::Scope& scope) {
    if (scope.runtime || scope.declared.line == 0)
        return {"", 0, std::string(scope.function)};
    return {executable.sources.displayPath(scope.declared.file), scope.declared.line, std::string(scope.function)};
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

rules::Profile::OfMram profileOfRange(const Executable& executable, const engine::Usage::OfMram& range,
                                      const auto& nameOfLine) {
    const engine::Program& program = *executable.program;
    const auto placeOf = [&](const engine::SharedStack& stack) {
        return !stack ? "" : stack->frames.empty() ? "yes" : nameOfLine(stack->line());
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

} // namespace

Profiler::Profiler(const Executable& executable)
    : executable_(executable), name_(executable.project.display(executable.path)), symbols_(*executable.program),
      lines_(*executable.program, executable.sources) {
    const std::vector<engine::Slot>& code = executable.program->code;
    for (std::size_t pc = 0; pc < code.size(); ++pc) {
        const engine::Slot& slot = code[pc];
        if (slot.scopes.empty())
            continue;
        const engine::Scope* user = slot.userScope();
        Function& owner = functions_[nameOfFunction(executable, user != nullptr ? *user : slot.scopes.back())];
        owner.code.push_back(pc);
        owner.isUsers |= user != nullptr;
        if (slot.function != nullptr && slot.function->code.begin == pc)
            functions_[nameOfFunction(executable, slot.scopes.back())].entries.push_back(pc);
    }
}

void Profiler::addFunctions(rules::Profile& profile, const engine::Usage& usage) const {
    for (const auto& [name, function] : functions_) {
        rules::Profile::OfFunction sum;
        for (const dpu::Pc pc : function.code)
            if (const engine::Usage::AtPc& counts = usage.code[pc]; counts.instructions != 0) {
                sum.instructions += counts.instructions;
                sum.dmas += counts.dmas;
                sum.dmaBytes += counts.dmaBytes;
            }
        bool isListed = function.isUsers || sum.instructions != 0;
        for (const dpu::Pc pc : function.entries)
            if (usage.code[pc].instructions != 0 || executable_.program->code[pc].userScope() != nullptr) {
                isListed = true;
                sum.calls += usage.code[pc].calls;
                sum.add({.stackPeak = usage.code[pc].stackPeak});
            }
        if (isListed)
            profile.functions.emplace_hint(profile.functions.end(), name, sum);
    }
}

void Profiler::addSpins(engine::Usage& usage, const Spins& spins) const {
    for (const auto& [bit, count] : spins) {
        engine::LockName name{"", bit};
        for (const engine::RuntimeSymbols::NamedLock& lock : symbols_.locks())
            if (bit - lock.bit < lock.count)
                name.symbol = lock.count == 1 ? lock.name : base::concat(lock.name, '[', bit - lock.bit, ']');
        for (auto& [known, lock] : usage.locks)
            if (name.symbol.empty() ? known == name : known.symbol == name.symbol)
                lock.spins += count;
    }
}

std::string Profiler::nameOf(const engine::HostLine& line) const {
    const std::lock_guard lock(mutex_);
    std::string& name = hostLines_[line];
    if (name.empty())
        name = executable_.sources.nameOf(line);
    return name;
}

rules::Profile Profiler::profileOf(const Executable& executable, const engine::Machine& machine, const std::string& dpu,
                                   const Spins& skippedSpins) {
    engine::Usage usage = machine.usage();
    if (usage.launches == 0)
        return {};
    executable.profiler().addSpins(usage, skippedSpins);
    return executable.profiler().profileOf(usage, machine.mapOfMram(), dpu);
}

rules::Profile Profiler::profileOf(const engine::Usage& usage, std::span<const engine::Usage::OfMram> mram,
                                   const std::string& dpu) const {
    rules::Profile profile;
    addFunctions(profile, usage);
    rules::Profile::OfProgram& program = profile.programs[name_];
    program = profileOfProgram(*executable_.program, usage);
    for (const engine::Usage::OfMram& range : mram)
        program.mram.push_back(
            profileOfRange(executable_, range, [&](const engine::HostLine& line) { return nameOf(line); }));
    program.mramDpu = program.mram.empty() ? "" : dpu;
    profile.files = lines_.count(usage);
    return profile;
}

} // namespace dpucheck::check
