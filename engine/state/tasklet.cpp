#include "engine/state/tasklet.h"

namespace dpucheck::engine {

void Tasklet::setUp(std::uint32_t number) {
    id = static_cast<int>(number);
    bit = 1U << number;
    std::uint8_t index = kZeroRegister;
    for (const std::uint32_t constant : {0U, 1U, ~0U, 1U << 31, number, 2 * number, 4 * number, 8 * number})
        registers[index++].bits = constant;
}

void Tasklet::boot() {
    for (Value& value : std::span(registers).first(kZeroRegister))
        value = {value.bits, ~0U, 0, kOriginRead};
    undefinedFlags = 0;
    setNextPc(0);
}

void Tasklet::restartClock() {
    epoch = id << 4;
    clock = {};
    tick();
}

} // namespace dpucheck::engine
