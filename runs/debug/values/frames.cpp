#include "debug/values/frames.h"

#include "base/text.h"
#include "debug/values/flow.h"
#include "debug/values/locations.h"
#include "debug/values/waiting.h"

namespace dpucheck::debug {
namespace {

/// Turns the registers of a callee that has come to `pc` into those of its caller.
void unwind(const View& view, const engine::CallFrame& call, dpu::Pc pc, Frame& frame) {
    for (unsigned number = 0; number < kFirstSavedRegister; ++number)
        frame.registers[number] = {};
    frame.registers[dpu::kReturnRegister] = {};
    dpu::Address pointer = call.base;
    std::uint32_t settled = 0;
    // A prologue stores each register that it must keep before anything writes it.
    for (dpu::Pc at = engine::pcOf(call.entry); at < pc && at < view.state.code()->size(); ++at) {
        const dpu::Instruction& instruction = view.state.code()->at(at).instruction;
        const unsigned first = instruction.right.reg;
        if (instruction.opcode == dpu::Opcode::Store && instruction.left.reg == dpu::kStackPointer &&
            instruction.size >= 4 && first >= kFirstSavedRegister && first < dpu::kStackPointer)
            for (unsigned half = 0; half < (instruction.pair ? 2U : 1U); ++half) {
                const dpu::Address word = pointer + instruction.offset + (instruction.pair ? 4 - 4 * half : 0);
                for (unsigned byte = 0; byte < 4 && (settled >> (first + half) & 1) == 0; ++byte)
                    frame.registers[first + half][byte] = byteAt(view, {Home::Kind::Wram, word + byte});
                settled |= 1U << (first + half);
            }
        if (instruction.destination == dpu::kStackPointer)
            pointer = call.stackPointer;
        else if (instruction.destination < dpu::kZeroRegister)
            settled |= (instruction.pair ? 3U : 1U) << instruction.destination;
        if (instruction.branches())
            break;
    }
}

template <typename Visit>
void forEachLocal(const View& view, const Frame& frame, Visit visit) {
    if (const engine::Function* function = frame.scope ? view.program().code[frame.pc].function : nullptr)
        for (const engine::Local& local : function->locals)
            if (local.function == frame.scope->function && local.isInScope(frame.pc))
                visit(local);
}

} // namespace

Frame innermostFrameOf(const View& view, int id) {
    const engine::Tasklet& tasklet = view.state.tasklet(id);
    const std::span<const engine::CallFrame> calls = view.state.callsOf(tasklet);
    Frame frame{.tasklet = id,
                .pc = view.state.sleepsAt(tasklet).value_or(tasklet.nextPc()),
                .depth = calls.size(),
                .stackPointer = calls.empty() ? 0 : calls.back().stackPointer};
    if (frame.pc < view.program().code.size() && !view.program().code[frame.pc].scopes.empty())
        frame.scope = &view.program().code[frame.pc].scopes.back();
    for (unsigned number = 0; number < frame.registers.size(); ++number)
        frame.registers[number] = bytesOf(tasklet.registers[number], {Home::Kind::Register, number});
    return frame;
}

std::vector<Frame> framesOf(const View& view, int id) {
    const engine::Tasklet& tasklet = view.state.tasklet(id);
    const std::span<const engine::CallFrame> calls = view.state.callsOf(tasklet);
    if (calls.empty() && !view.state.isAlive(tasklet))
        return {};
    const Frame innermost = innermostFrameOf(view, id);
    std::vector<Frame> frames;
    for (Frame frame = innermost;; --frame.depth) {
        frame.stackPointer = frame.depth != 0 ? calls[frame.depth - 1].stackPointer : 0;
        const std::span scopes = frame.pc < view.program().code.size() ? std::span(view.program().code[frame.pc].scopes)
                                                                       : std::span<const engine::Scope>();
        for (const engine::Scope& scope : scopes)
            if (!scope.runtime)
                frames.emplace_back(frame).scope = &scope;
        if (frame.depth == 0)
            break;
        const engine::CallFrame& call = calls[frame.depth - 1];
        unwind(view, call, frame.pc, frame);
        frame.registers[dpu::kStackPointer] = bytesOf({call.base}, {});
        frame.pc = engine::pcOf(call.call);
    }
    return frames.empty() ? std::vector{innermost} : frames;
}

std::vector<NamedDatum> localsOf(const View& view, const Frame& frame) {
    std::vector<NamedDatum> locals;
    forEachLocal(view, frame, [&](const engine::Local& local) {
        locals.push_back({local.name, datumOf(view, frame, local)});
    });
    return locals;
}

std::optional<Datum> localNamed(const View& view, const Frame& frame, std::string_view name) {
    const engine::Local* found = nullptr;
    forEachLocal(view, frame, [&](const engine::Local& local) { found = local.name == name ? &local : found; });
    return found ? std::optional(datumOf(view, frame, *found)) : std::nullopt;
}

std::vector<NamedDatum> globalsOf(const View& view) {
    std::vector<NamedDatum> globals;
    for (const engine::Global& global : view.program().globals)
        if (!global.runtime)
            globals.push_back({global.name, datumOf(view, global)});
    for (NamedDatum& mutex : mutexesOf(view))
        if (!view.program().findGlobal(mutex.name))
            globals.push_back(std::move(mutex));
    std::ranges::stable_sort(globals, {}, &NamedDatum::name);
    return globals;
}

std::vector<NamedDatum> registersOf(const View& view, const Frame& frame) {
    std::vector<NamedDatum> registers;
    for (unsigned number = 0; number < frame.registers.size(); ++number)
        registers.push_back({base::concat('r', number),
                             {.type = view.types.integer(4, true),
                              .bytes = {frame.registers[number].begin(), frame.registers[number].end()}}});
    registers.push_back({"pc", datumOf(view.types.integer(4, false), frame.pc)});
    return registers;
}

} // namespace dpucheck::debug
