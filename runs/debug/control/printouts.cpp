#include "debug/control/printouts.h"

#include "dpu/runtime/names.h"
#include "engine/ordering/locks.h"
#include "simulator/host/log.h"

namespace dpucheck::debug {
namespace {

/// The tasklet that is in the middle of a printout.
int printerIn(const engine::StateView& state) {
    for (const engine::Lock* lock : state.locks())
        if (lock->name.symbol == dpu::name::kLogLock)
            return lock->holder;
    return engine::kNoTasklet;
}

/// The instructions that may send a printout to the log, or end one.
std::vector<dpu::Pc> printingIn(const check::Executable& executable) {
    const engine::Program& program = *executable.program;
    std::vector<dpu::Pc> pcs;
    for (std::size_t pc = 0; pc < program.code.size(); ++pc) {
        const engine::Slot& slot = program.code[pc];
        const dpu::Instruction instruction = dpu::decode(slot.word);
        // The user's own transfers are inlined into the user's code; barriers and the like name their lock by a
        // register.
        const bool isTransfer = slot.userScope() && dpu::isDmaName(slot.scopes.front().function);
        if ((instruction.opcode == dpu::Opcode::WriteMram && !isTransfer) ||
            (instruction.opcode == dpu::Opcode::Release && instruction.left.reg == dpu::kZeroRegister))
            pcs.push_back(pc);
    }
    return pcs;
}

} // namespace

void Printouts::add(Printout printout) {
    const std::uint64_t record = printout.record;
    byRecord_.emplace(record, std::move(printout));
    if (byRecord_.size() > kMost) {
        byRecord_.erase(byRecord_.begin());
        ++dropped_;
    }
}

void addPrinted(Timeline& timeline, std::uint64_t from, std::uint64_t to, Printouts& printouts,
                const std::stop_token& token) {
    std::map<const check::Executable*, std::vector<dpu::Pc>> printing;
    for (const check::Executable* executable : timeline.executables())
        if (executable->program->findGlobal(dpu::name::kLog))
            printing[executable] = printingIn(*executable);
    if (printing.empty() || from >= to)
        return;

    timeline.seek(from);
    if (const std::optional<engine::StateView> now = timeline.state(); now && printerIn(*now) != engine::kNoTasklet) {
        const auto isStart = [](const engine::StateView& state, const engine::Tasklet&, dpu::Pc pc) {
            return state.code()->at(pc).instruction.opcode == dpu::Opcode::Acquire &&
                   printerIn(state) == engine::kNoTasklet;
        };
        from = timeline.findLast({.step = isStart}, 0, from, token).record;
    }

    std::array<std::string, dpu::Step::kThreadMask + 1> sent;
    Search search{.candidates = [&](const check::Executable& executable) { return printing[&executable]; }};
    search.step = [&](const engine::StateView& state, const engine::Tasklet& tasklet, dpu::Pc pc) {
        const dpu::Instruction& instruction = state.code()->at(pc).instruction;
        std::string& bytes = sent[tasklet.id];
        if (instruction.opcode == dpu::Opcode::WriteMram) {
            const engine::Move move = tasklet.moveOf(instruction);
            const engine::Global* target = state.program().globalAt(dpu::Space::Mram, move.mram);
            if (target && target->name == dpu::name::kLog && move.fits(state.chip()))
                for (dpu::Address at = move.wram; at < move.wram + move.size; ++at)
                    bytes += static_cast<char>(state.wordAt(at).bits >> 8 * (at % 4));
        } else if (instruction.opcode == dpu::Opcode::Release && !bytes.empty()) {
            printouts.add({timeline.recordUnderTest(), simulator::textOfLog(std::exchange(bytes, {})),
                           timeline.executable(), state.userPc(tasklet.site(pc)), true});
        }
        return false;
    };
    timeline.findFirst(search, from, to, token);
}

} // namespace dpucheck::debug
