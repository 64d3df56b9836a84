#pragma once

// What things take on a real DPU and its host. docs/time.md has the sources and the measured error.

#include "dpu/chip.h"

namespace dpucheck::dpu {

/// The pipeline starts one instruction a cycle, and those of one tasklet at least so many cycles apart.
constexpr unsigned kCyclesBetweenTurns = 11, kPipelineStages = 14;

/// The DMA engine serves one transfer at a time. Its tasklet goes on a little after that.
constexpr double kCyclesForRow = 36.5, kCyclesForByte = 0.543;
constexpr unsigned kRowBytes = 1024, kCyclesAfterDma = 20;

constexpr double cyclesOfDma(Address mram, std::uint32_t size) {
    const unsigned rows = (mram % kRowBytes + size - 1) / kRowBytes + 1;
    return kCyclesForRow * rows + kCyclesForByte * size;
}
/// With the largest transfers.
constexpr double kLeastCyclesForByte = cyclesOfDma(0, kMaxDmaBytes) / kMaxDmaBytes;

/// v1B, the chip with 16 tasklets, is the quicker.
constexpr unsigned megahertzOf(const Chip& chip) {
    return chip.threads == kMaxTasklets ? 350 : 400;
}

constexpr double kSecondsOfLaunchCall = 0.0002;

enum class Transfer : std::uint8_t { ToDpus, Broadcast, FromDpus };

/// Roughly, for so many bytes for each DPU. Ranks work side by side.
constexpr double secondsOfTransfer(Transfer kind, std::uint64_t bytes, std::uint32_t dpusInRank) {
    const bool fetches = kind == Transfer::FromDpus;
    const double fixed = dpusInRank == 1 ? 0.00004 : fetches ? 0.0003 : 0.0001;
    const double rateOfDpu = fetches ? 0.12e9 : 0.33e9;
    const double rateOfRank = fetches ? 1.8e9 : kind == Transfer::Broadcast ? 10.7e9 : 3.8e9;
    return fixed + static_cast<double>(bytes) / std::min(rateOfDpu, rateOfRank / dpusInRank);
}

} // namespace dpucheck::dpu
