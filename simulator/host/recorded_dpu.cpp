#include "simulator/host/recorded_dpu.h"

namespace dpucheck::simulator {
namespace {

using namespace dpu::field;
using dpu::Record, dpu::RecordKind, dpu::recordOf;

/// So many records stay in the processor's cache until the checker has read them.
constexpr std::size_t kStepsAtOnce = 2048;

Record transferRecord(const dpu::Span& span, bool toDpu) {
    const unsigned bits = (toDpu ? dpu::kToDpu : 0) | (span.space == dpu::Space::Wram ? dpu::kInWram : 0);
    return recordOf(RecordKind::Transfer,
                    {{kTransferAddress, span.begin}, {kTransferSize, span.end - span.begin}, {kTransferFlags, bits}});
}

Record iramRecord(const dpu::Chip& chip, std::size_t slot, std::uint64_t word) {
    return recordOf(RecordKind::IramWrite, {{kInstructionWord, word}, {kIramSlot, slot}, {kIramWriter, chip.threads}});
}

} // namespace

Delivery Delivery::of(const Image& image, std::string path, PagePool* pool) {
    Delivery program{std::move(path), image.words, image.code};
    for (const Image::Segment& segment : image.segments)
        program.segments.emplace_back(segment.space, segment.address, segment.bytes, pool);
    return program;
}

RecordedDpu::RecordedDpu(const dpu::Chip& chip, const Schedule& schedule, Sink sink)
    : sink_(std::move(sink)), processor_(chip, schedule) {
    const std::array<std::uint32_t, 7> prelude{
        dpu::kTraceFormat, chip.threads, dpu::kZeroRegister, chip.iramSlots, chip.mramBytes, chip.wramBytes, 0};
    for (std::size_t key = 0; key < prelude.size(); ++key)
        sink_(recordOf(RecordKind::Prelude, {{kPreludeKey, key}, {kPreludeValue, prelude[key]}}));
    mark(dpu::Activity::Reset, true);
    mark(dpu::Activity::Reset, false);
}

void RecordedDpu::load(const Delivery& program) {
    const std::string& path = program.path;
    for (std::size_t done = 0; !path.empty() && done <= path.size(); done += 8) {
        std::uint64_t chunk = 0;
        path.copy(reinterpret_cast<char*>(&chunk), sizeof chunk, done);
        sink_(recordOf(RecordKind::Path, {{kPathBytes, chunk}}));
    }
    mark(dpu::Activity::LoadProgram, true);
    processor_.code = program.code;
    for (Tasklet& tasklet : processor_.tasklets) // Its last call may lie beyond the end of this program.
        tasklet.callAccount = Tasklet().callAccount;
    std::vector<Record> writes(program.words.size());
    for (std::size_t slot = 0; slot < writes.size(); ++slot)
        writes[slot] = iramRecord(processor_.chip, slot, program.words[slot]);
    sink_(std::as_bytes(std::span(writes)));
    for (const Parcel& segment : program.segments)
        write(segment);
    mark(dpu::Activity::LoadProgram, false);
}

void RecordedDpu::write(const Parcel& parcel) {
    auto address = static_cast<dpu::Address>(parcel.span.begin);
    for (const Parcel::Piece& piece : parcel.pieces) {
        if (parcel.span.space == dpu::Space::Wram)
            std::ranges::copy(piece.bytes(), processor_.wram.begin() + address);
        else if (piece.size == Mram::kPageBytes)
            processor_.mram.share(address, piece.page);
        else
            processor_.mram.write(address, piece.bytes());
        address += piece.size;
    }
    sink_(transferRecord(parcel.span, true));
}

void RecordedDpu::read(const dpu::Span& span, const Sink& take) {
    for (std::int64_t at = span.begin; at < span.end;) {
        const std::span<const std::byte> part = span.space == dpu::Space::Wram
                                                    ? std::span(processor_.wram).subspan(at, span.end - at)
                                                    : processor_.mram.view(at, span.end - at);
        take(part);
        at += std::ssize(part);
    }
    sink_(transferRecord(span, false));
}

void RecordedDpu::start(unsigned tasklet, dpu::Pc pc) {
    processor_.start(tasklet, pc);
    sink_(recordOf(RecordKind::SetPc, {{kThread, tasklet}, {kNewPc, pc}}));
}

std::size_t RecordedDpu::run(std::uint64_t turns, Course* course) {
    alignas(64) std::array<dpu::Step, kStepsAtOnce> steps;
    const std::size_t done =
        execute(processor_, std::span(steps).first(std::min<std::uint64_t>(turns, steps.size())), course);
    sink_(std::as_bytes(std::span(steps).first(done)));
    return done;
}

void RecordedDpu::repeat(const Course& course) {
    alignas(64) std::array<dpu::Step, kStepsAtOnce> steps;
    sink_(std::as_bytes(std::span(steps).first(simulator::repeat(processor_, steps, course))));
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
