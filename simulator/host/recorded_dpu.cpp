#include "simulator/host/recorded_dpu.h"

namespace dpucheck::simulator {
namespace {

using namespace dpu::field;
using dpu::Record, dpu::RecordKind, dpu::recordOf;

/// So many records stay in the processor's cache until the checker has read them.
constexpr std::size_t kStepsAtOnce = 2048;

Record transferRecord(dpu::Space space, dpu::Address address, std::size_t size, bool toDpu) {
    const unsigned bits = (toDpu ? dpu::kToDpu : 0) | (space == dpu::Space::Wram ? dpu::kInWram : 0);
    return recordOf(RecordKind::Transfer, {{kTransferAddress, address}, {kTransferSize, size}, {kTransferFlags, bits}});
}

Record iramRecord(const dpu::Chip& chip, std::size_t slot, std::uint64_t word) {
    return recordOf(RecordKind::IramWrite, {{kInstructionWord, word}, {kIramSlot, slot}, {kIramWriter, chip.threads}});
}

} // namespace

RecordedDpu::RecordedDpu(const dpu::Chip& chip, const Schedule& schedule, Sink sink)
    : sink_(std::move(sink)), processor_(chip, schedule) {
    const std::array<std::uint32_t, 7> prelude{
        dpu::kTraceFormat, chip.threads, dpu::kZeroRegister, chip.iramSlots, chip.mramBytes, chip.wramBytes, 0};
    for (std::size_t key = 0; key < prelude.size(); ++key)
        sink_(recordOf(RecordKind::Prelude, {{kPreludeKey, key}, {kPreludeValue, prelude[key]}}));
    mark(dpu::Activity::Reset, true);
    mark(dpu::Activity::Reset, false);
}

void RecordedDpu::load(const Image& image, std::string_view path) {
    for (std::size_t done = 0; !path.empty() && done <= path.size(); done += 8) {
        std::uint64_t chunk = 0;
        path.copy(reinterpret_cast<char*>(&chunk), sizeof chunk, done);
        sink_(recordOf(RecordKind::Path, {{kPathBytes, chunk}}));
    }
    mark(dpu::Activity::LoadProgram, true);
    processor_.code = image.code;
    std::vector<Record> writes(image.words.size());
    for (std::size_t slot = 0; slot < writes.size(); ++slot)
        writes[slot] = iramRecord(processor_.chip, slot, image.words[slot]);
    sink_(std::as_bytes(std::span(writes)));
    for (const Image::Segment& segment : image.segments)
        write(segment.space, segment.address, segment.bytes);
    mark(dpu::Activity::LoadProgram, false);
}

void RecordedDpu::write(dpu::Space space, dpu::Address address, std::span<const std::byte> bytes) {
    if (space == dpu::Space::Wram)
        std::ranges::copy(bytes, processor_.wram.begin() + address);
    else
        processor_.mram.write(address, bytes);
    sink_(transferRecord(space, address, bytes.size(), true));
}

void RecordedDpu::read(dpu::Space space, dpu::Address address, std::span<std::byte> into) {
    if (space == dpu::Space::Wram)
        std::copy_n(processor_.wram.begin() + address, into.size(), into.begin());
    else
        processor_.mram.read(address, into);
    sink_(transferRecord(space, address, into.size(), false));
}

void RecordedDpu::start(unsigned tasklet, dpu::Pc pc) {
    processor_.start(tasklet, pc);
    sink_(recordOf(RecordKind::SetPc, {{kThread, tasklet}, {kNewPc, pc}}));
}

std::size_t RecordedDpu::run(std::uint64_t turns) {
    std::array<dpu::Step, kStepsAtOnce> steps;
    const std::size_t done = execute(processor_, std::span(steps).first(std::min<std::uint64_t>(turns, steps.size())));
    sink_(std::as_bytes(std::span(steps).first(done)));
    return done;
}

void RecordedDpu::mark(dpu::Activity activity, bool begins) {
    sink_(
        recordOf(RecordKind::Event, {{kEventBegins, begins}, {kEventActivity, static_cast<std::uint64_t>(activity)}}));
}

void RecordedDpu::writeIram(dpu::Pc slot, std::uint64_t word) {
    processor_.writeIram(slot, word);
    sink_(iramRecord(processor_.chip, slot, word));
}

void RecordedDpu::setRegister(unsigned tasklet, unsigned index, std::uint32_t value) {
    processor_.tasklets.at(tasklet).registers.at(index) = value;
    sink_(recordOf(RecordKind::SetRegister, {{kThread, tasklet}, {kRegisterValue, value}, {kRegisterIndex, index}}));
}

} // namespace dpucheck::simulator
