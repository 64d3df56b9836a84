#pragma once

// Loads, stores and DMA.

#include "simulator/dpu/processor.h"

#include <cstring>

namespace dpucheck::simulator {

inline bool isOrdinary(const Processor& processor, std::uint32_t address, unsigned size) {
    return address < processor.chip.wramBytes && (address & (size - 1)) == 0;
}

/// Where in WRAM a load or store goes. One that faults is still carried out, aligned down.
inline dpu::Address targetOf(const Processor& processor, const Operation& operation, std::uint32_t base, bool& faults) {
    const unsigned size = operation.size;
    const std::uint32_t address = ((operation.safePointer ? base & 0xffff : base) + operation.offset) & 0xffffff;
    faults = !isOrdinary(processor, address, size) || (operation.safePointer && address + (size & ~1U) >= base >> 16);
    return address & (dpu::kWramBytes - size);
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

/// `near` is the register with the WRAM or IRAM address, `far` the one with the MRAM address. Returns false if
/// it faults.
bool transferByDma(Processor& processor, const Operation& operation, std::uint32_t near, std::uint32_t far);

} // namespace dpucheck::simulator
