#include "simulator/host/image.h"

#include "dpu/runtime/names.h"

#include <cstring>

namespace dpucheck::simulator {
namespace {

constexpr std::uint32_t kClockRate = 500'000'000;
constexpr std::uint64_t kNopWord = 0x7c6300000000;

void setClockRate(std::vector<Image::Segment>& segments, const Symbol& variable) {
    for (Image::Segment& segment : segments)
        if (segment.space == dpu::Space::Wram &&
            dpu::contains(dpu::spanOf(segment.space, segment.address, segment.bytes.size()),
                          dpu::spanOf(segment.space, variable.address, sizeof kClockRate)))
            std::memcpy(&segment.bytes[variable.address - segment.address], &kClockRate, sizeof kClockRate);
}

void removeCalls(std::vector<std::uint64_t>& words, const Symbol& function) {
    for (std::uint64_t& word : words)
        if (const dpu::Instruction call = dpu::decode(word);
            call.opcode == dpu::Opcode::Call && call.destination == dpu::kReturnRegister &&
            call.left.reg == dpu::kZeroRegister && dpu::elfAddressOf(call.offset) == function.address)
            word = kNopWord;
}

} // namespace

const Symbol* Image::find(std::string_view name) const {
    const auto found = symbols.find(name);
    return found == symbols.end() ? nullptr : &found->second;
}

void Image::prepare() {
    if (const auto heap = symbols.find(dpu::name::kMramHeapStart); heap != symbols.end())
        heap->second.size = chip.mramBytes - std::min(heap->second.address - dpu::kMramBase, chip.mramBytes);
    if (const Symbol* rate = find(dpu::name::kClockRate))
        setClockRate(segments, *rate);
    if (const Symbol* profiler = find(dpu::name::kProfiler))
        removeCalls(words, *profiler);
    code = std::make_shared<Code>(words, isRuntimes);
}

} // namespace dpucheck::simulator
