#include "simulator/host/recorded_dpu.h"

#include <cstring>

namespace dpucheck::simulator {
namespace {

constexpr std::uint32_t kTraceFormat = 4;
/// So many records stay in the processor's cache until the checker has read them.
constexpr std::size_t kStepsAtOnce = 2048;

enum class RecordKind : std::uint8_t { Execute, Transfer, IramWrite, Path, Event, Prelude, SetPc, SetRegister };
using Record = std::array<std::byte, sizeof(engine::Step)>;

struct Field {
    std::uint64_t value;
    std::size_t bytes;
};

Record recordOf(RecordKind kind, std::initializer_list<Field> fields) {
    Record record{static_cast<std::byte>(kind)};
    std::size_t offset = 1;
    for (const Field& field : fields) {
        std::memcpy(&record[offset], &field.value, field.bytes);
        offset += field.bytes;
    }
    return record;
}

Record transferRecord(engine::Space space, engine::Address address, std::size_t size, bool toDpu) {
    const unsigned bits = (toDpu ? 1 : 0) | (space == engine::Space::Wram ? 2 : 0);
    return recordOf(RecordKind::Transfer, {{address, 4}, {size, 4}, {bits, 1}});
}

Record iramRecord(const engine::Chip& chip, std::size_t slot, std::uint64_t word) {
    return recordOf(RecordKind::IramWrite, {{word, 6}, {slot, 2}, {chip.threads, 1}});
}

} // namespace

RecordedDpu::RecordedDpu(const engine::Chip& chip, const Schedule& schedule, Sink sink)
    : sink_(std::move(sink)), processor_(chip, schedule) {
    const std::array<std::uint32_t, 7> prelude{
        kTraceFormat, chip.threads, engine::kZeroRegister, chip.iramSlots, chip.mramBytes, chip.wramBytes, 0};
    for (std::size_t key = 0; key < prelude.size(); ++key)
        sink_(recordOf(RecordKind::Prelude, {{key, 1}, {prelude[key], 4}}));
    mark(engine::Activity::Reset, true);
    mark(engine::Activity::Reset, false);
}

void RecordedDpu::load(const Image& image, std::string_view path) {
    for (std::size_t done = 0; !path.empty() && done <= path.size(); done += 8) {
        std::uint64_t chunk = 0;
        path.copy(reinterpret_cast<char*>(&chunk), sizeof chunk, done);
        sink_(recordOf(RecordKind::Path, {{chunk, 8}}));
    }
    mark(engine::Activity::LoadProgram, true);
    processor_.code = image.code;
    std::vector<Record> writes(image.words.size());
    for (std::size_t slot = 0; slot < writes.size(); ++slot)
        writes[slot] = iramRecord(processor_.chip, slot, image.words[slot]);
    sink_(std::as_bytes(std::span(writes)));
    for (const Image::Segment& segment : image.segments)
        write(segment.space, segment.address, segment.bytes);
    mark(engine::Activity::LoadProgram, false);
}

void RecordedDpu::write(engine::Space space, engine::Address address, std::span<const std::byte> bytes) {
    if (space == engine::Space::Wram)
        std::ranges::copy(bytes, processor_.wram.begin() + address);
    else
        processor_.mram.write(address, bytes);
    sink_(transferRecord(space, address, bytes.size(), true));
}

void RecordedDpu::read(engine::Space space, engine::Address address, std::span<std::byte> into) {
    if (space == engine::Space::Wram)
        std::copy_n(processor_.wram.begin() + address, into.size(), into.begin());
    else
        processor_.mram.read(address, into);
    sink_(transferRecord(space, address, into.size(), false));
}

void RecordedDpu::start(unsigned tasklet, engine::Pc pc) {
    processor_.start(tasklet, pc);
    sink_(recordOf(RecordKind::SetPc, {{tasklet, 1}, {pc, 2}}));
}

std::size_t RecordedDpu::run(std::uint64_t turns) {
    std::array<engine::Step, kStepsAtOnce> steps;
    const std::size_t done = execute(processor_, std::span(steps).first(std::min<std::uint64_t>(turns, steps.size())));
    sink_(std::as_bytes(std::span(steps).first(done)));
    return done;
}

void RecordedDpu::mark(engine::Activity activity, bool begins) {
    sink_(recordOf(RecordKind::Event, {{begins ? 1U : 0U, 1}, {static_cast<std::uint64_t>(activity), 1}}));
}

void RecordedDpu::writeIram(engine::Pc slot, std::uint64_t word) {
    processor_.writeIram(slot, word);
    sink_(iramRecord(processor_.chip, slot, word));
}

void RecordedDpu::setRegister(unsigned tasklet, unsigned index, std::uint32_t value) {
    processor_.tasklets.at(tasklet).registers.at(index) = value;
    sink_(recordOf(RecordKind::SetRegister, {{tasklet, 1}, {value, 4}, {index, 1}}));
}

} // namespace dpucheck::simulator
