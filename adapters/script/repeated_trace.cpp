#include "adapters/script/repeated_trace.h"

#include "adapters/script/checksum.h"

#include <cstring>

namespace dpucheck::adapters {
namespace {

constexpr std::size_t kMostSegments = 64;

/// The DPUs of a run mostly have one program.
std::shared_ptr<const simulator::Code> decoded(const std::vector<std::uint64_t>& words) {
    thread_local std::vector<std::uint64_t> lastWords;
    thread_local std::shared_ptr<const simulator::Code> last;
    if (!last || words != lastWords) {
        last = std::make_shared<simulator::Code>(words);
        lastWords = words;
    }
    return last;
}

} // namespace

RepeatedTrace::RepeatedTrace(const std::filesystem::path& script, NoteTaker take)
    : reader_(script), take_(std::move(take)), at_{reader_.start()} {}

std::span<const std::byte> RepeatedTrace::next() {
    records_.clear();
    while (records_.empty()) {
        const std::optional<script::Entry> entry = reader_.read(at_.offset);
        if (!entry)
            break;
        std::visit([this](const auto& one) { this->carryOut(one); }, *entry);
    }
    at_.bytes += records_.size();
    return records_;
}

void RepeatedTrace::require(bool isAsRecorded) const {
    if (!isAsRecorded)
        throw base::Error(base::concat("after record ", at_.bytes / sizeof(dpu::Step),
                                       ", repeating the run does not give what was recorded; run the program again"));
}

simulator::RecordedDpu& RepeatedTrace::dpu() {
    require(at_.dpu.has_value());
    return at_.dpu.value();
}

void RepeatedTrace::carryOut(const script::Allocation& allocation) {
    const dpu::Chip &chip = allocation.chip, largest;
    require(chip.threads - 1 < largest.threads && chip.iramSlots <= largest.iramSlots &&
            chip.wramBytes - 8 <= largest.wramBytes - 8 && chip.wramBytes % 8 == 0 &&
            chip.mramBytes == largest.mramBytes);
    at_.dpu.emplace(chip, simulator::QueueOrder(), [this](std::span<const std::byte> bytes) {
        records_.insert(records_.end(), bytes.begin(), bytes.end());
    });
}

void RepeatedTrace::carryOut(const script::Note& note) {
    require(note.record == at_.bytes / sizeof(dpu::Step) && at_.segments.size() < kMostSegments);
    if (take_)
        take_(note);
    if (note.kind == HostNote::Kind::Load)
        at_.segments.push_back(reader_.data().parcelOf(note.span, note.data));
    else if (note.kind == HostNote::Kind::CopyTo)
        dpu().write(reader_.data().parcelOf(note.span, note.data));
    else if (note.kind == HostNote::Kind::CopyFrom)
        dpu().read(note.span, [](auto /*bytes*/) {});
    else if (note.kind == HostNote::Kind::Launch)
        dpu().start(0, 0);
}

void RepeatedTrace::carryOut(const script::Program& program) {
    std::string bytes;
    for (const StoredPiece& piece : program.words) {
        bytes += base::textOfBytes(reader_.data().read(piece));
        require(bytes.size() <= std::size_t{dpu::kIramSlots} * dpu::kSlotBytes);
    }
    std::vector<std::uint64_t> words(bytes.size() / dpu::kSlotBytes);
    bytes.copy(reinterpret_cast<char*>(words.data()), words.size() * dpu::kSlotBytes);
    dpu().load({program.path, words, decoded(words), std::exchange(at_.segments, {})});
}

void RepeatedTrace::carryOut(const script::IramWrite& write) {
    require(write.slot < dpu::kIramSlots);
    dpu().writeIram(write.slot, write.word);
}

void RepeatedTrace::carryOut(const script::Stretch& stretch) {
    dpu().repeat(stretch.course);
    require(checksumOfRecords(records_) == stretch.checksum);
}

} // namespace dpucheck::adapters
