#include "engine/inspect/verifier.h"

#include "base/error.h"
#include "base/text.h"
#include "dpu/isa/isa_table.h"
#include "engine/state/machine_state.h"

namespace dpucheck::engine {

Verifier::Byte& Verifier::at(Space space, Address address) {
    return pages_.at(static_cast<std::size_t>(space))[address / kPageBytes][address % kPageBytes];
}

void Verifier::forget(const Span& span) {
    for (auto& [number, page] : pages_.at(static_cast<std::size_t>(span.space))) {
        const std::int64_t base = std::int64_t{number} * kPageBytes;
        for (std::int64_t byte = std::max(base, span.begin); byte < std::min(base + kPageBytes, span.end); ++byte)
            page[byte - base] = 0;
    }
}

void Verifier::observe(const MachineState& state, const Tasklet& tasklet, Pc pc, std::uint64_t result) {
    const Instruction& instruction = state.code->at(pc).instruction;
    if (instruction.opcode == Opcode::ReadMram || instruction.opcode == Opcode::WriteMram) {
        const Move move = tasklet.moveOf(instruction);
        for (Address i = 0; i < move.size && move.fits(state.chip); ++i) {
            Byte &wram = at(Space::Wram, move.wram + i), &mram = at(Space::Mram, move.mram + i);
            (move.toMram ? mram : wram) = move.toMram ? wram : mram;
        }
        return;
    }
    const bool stores = instruction.opcode == Opcode::Store;
    const Address address = tasklet.addressOf(instruction);
    if ((!stores && instruction.opcode != Opcode::Load) || address % instruction.size != 0 ||
        address >= state.chip.wramBytes)
        return;

    // A register that was never set holds a leftover that the trace does not show.
    const Value &high = tasklet.registers[instruction.right.reg], &low = (&high)[instruction.pair && stores ? 1 : 0];
    const auto unshown = [](const Value& value) { return value.undefined != 0 && value.origin == kOriginRead; };
    std::uint64_t data = result;
    if (stores && instruction.pair)
        data = std::uint64_t{high.bits} << 32 | low.bits;
    else if (stores)
        data = static_cast<std::int32_t>(tasklet.valueOf(instruction.right));

    for (unsigned i = 0; i < instruction.size; ++i) {
        Byte& byte = at(Space::Wram, address + (instruction.bigEndian ? instruction.size - 1 - i : i));
        const auto value = static_cast<Byte>(0x100 | (data >> 8 * i & 0xff));
        if (!stores && byte != 0 && byte != value)
            throw base::Error(base::concat("`", disassemble(state.program().code[pc].word), "` at ",
                                           base::hex(elfAddressOf(pc)), " loaded ", base::hex(value & 0xff), " from ",
                                           base::hex(address + i), ", where the replay had stored ",
                                           base::hex(byte & 0xff), "; the trace is damaged, or dpucheck misreads it"));
        byte = stores && unshown(i < 4 ? low : high) ? 0 : value;
    }
}

} // namespace dpucheck::engine
