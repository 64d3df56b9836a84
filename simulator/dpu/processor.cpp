#include "simulator/dpu/processor.h"

namespace dpucheck::simulator {

void Counter::configure(std::uint32_t setting, Moment now) {
    const bool resets = (setting & 1) != 0;
    value_ = resets ? 0 : at(now);
    if (const auto mode = static_cast<Mode>(setting >> 1 & 3); mode != Mode::Same)
        mode_ = mode;
    since_ = counted(now) + (resets ? 1 : 0);
}

Processor::Processor(const dpu::Chip& sizes, const Schedule& order) : chip(sizes), schedule(order) {
    static const auto noCode = std::make_shared<const Code>();
    code = noCode;
    for (std::uint32_t id = 0; id < tasklets.size(); ++id) {
        const std::array<std::uint32_t, 8> constants{0, 1, 0xffffffff, 0x80000000, id, 2 * id, 4 * id, 8 * id};
        std::ranges::copy(constants, tasklets[id].registers.begin() + dpu::kZeroRegister);
        tasklets[id].registers[0] = 7; // Left by the vendor's reset program.
    }
}

void Processor::start(unsigned tasklet, dpu::Pc pc) {
    tasklets[tasklet].pc = pc;
    runBits[tasklet] = true;
    std::visit([&](auto& order) { order.add(tasklet); }, schedule);
}

void Processor::writeIram(dpu::Pc slot, std::uint64_t word) {
    const auto own = code.use_count() == 1 ? std::const_pointer_cast<Code>(code) : std::make_shared<Code>(*code);
    own->write(slot, word);
    code = own;
}

bool Processor::isRunning() const {
    return !hasFaulted && std::visit([](const auto& order) { return !order.isEmpty(); }, schedule);
}

} // namespace dpucheck::simulator
