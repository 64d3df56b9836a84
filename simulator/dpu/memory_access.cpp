#include "simulator/dpu/memory_access.h"

#include <utility>

namespace dpucheck::simulator {

bool transferByDma(Processor& processor, const Operation& operation, std::uint32_t near, std::uint32_t far) {
    const std::uint32_t size = sizeOfDma(operation, near);
    const dpu::Address inner = near & 0xfffff8, outer = far & ~7U;
    const bool toIram = operation.opcode == dpu::Opcode::LoadIram;
    const dpu::Chip& chip = processor.chip;
    if (inner + size > (toIram ? 8 * chip.iramSlots : chip.wramBytes) || outer > chip.mramBytes - size)
        return false;
    Mram& memory = operation.variant == Operation::Variant::DebugMemory ? processor.debugMemory : processor.mram;
    if (operation.opcode == dpu::Opcode::ReadMram) {
        memory.read(outer, std::span(processor.wram).subspan(inner, size));
        // Each buffer mostly walks with a fixed stride, but together they are too many for the processor to notice.
        dpu::Address& last = processor.lastReadFor[inner / 8 % processor.lastReadFor.size()];
        memory.prefetch(2 * outer - std::exchange(last, outer), size);
    } else if (operation.opcode == dpu::Opcode::WriteMram) {
        memory.write(outer, std::span(processor.wram).subspan(inner, size));
    }
    for (std::uint32_t done = 0; toIram && done < size; done += 8) {
        std::uint64_t word = 0;
        memory.read(outer + done, std::as_writable_bytes(std::span(&word, 1)).first(6));
        processor.writeIram((inner + done) / 8, word);
    }
    return true;
}

} // namespace dpucheck::simulator
