#pragma once

// Loads, stores and DMA. One that faults sets `hasFaulted`.

#include "simulator/dpu/processor.h"

#include <cstring>

namespace dpucheck::simulator {

/// Where in WRAM a load or store goes. One that faults is still carried out, aligned down.
inline std::byte* targetOf(Processor& processor, const Operation& operation, std::uint32_t base, unsigned size,
                           bool isSafe) {
    std::uint32_t address = (base + operation.offset) & 0xffffff;
    if (isSafe) [[unlikely]] {
        address = ((base & 0xffff) + operation.offset) & 0xffffff;
        processor.hasFaulted = address + (size & ~1U) >= base >> 16;
    }
    const std::uint32_t aligned = address & (dpu::kWramBytes - size);
    if (aligned != address || address >= processor.chip.wramBytes) [[unlikely]]
        processor.hasFaulted = true;
    return &processor.wram[aligned];
}

/// Turns little-endian into the operation's byte order, and back.
inline std::uint64_t inByteOrder(const Operation& operation, std::uint64_t value) {
    return operation.bigEndian ? __builtin_bswap64(value) >> (64 - 8 * operation.size) : value;
}

inline void copyScalar(void* to, const void* from, unsigned size) {
    if (size == 4)
        std::memcpy(to, from, 4);
    else if (size == 8)
        std::memcpy(to, from, 8);
    else if (size == 1)
        std::memcpy(to, from, 1);
    else
        std::memcpy(to, from, 2);
}

constexpr std::uint32_t sizeOfDma(const Operation& operation, std::uint32_t near) {
    return 8 * (1 + ((operation.offset + (near >> 24)) & 255));
}

/// `near` is the register with the WRAM or IRAM address, `far` the one with the MRAM address.
void transferByDma(Processor& processor, const Operation& operation, std::uint32_t near, std::uint32_t far);

} // namespace dpucheck::simulator
