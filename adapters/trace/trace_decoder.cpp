#include "adapters/trace/trace_decoder.h"

#include "adapters/script/script.h"
#include "base/error.h"
#include "base/text.h"

#include <algorithm>
#include <utility>

namespace dpucheck::adapters {
namespace {

namespace field = dpu::field;
using dpu::PreludeKey, dpu::RecordKind;

constexpr std::size_t kMaxPathBytes = 4096 + 8;
constexpr std::size_t kMaxNesting = 64;
constexpr unsigned kWordBytes = 4;

/// An error that already says all there is to say.
struct Explained : base::Error {
    using base::Error::Error;
};

[[noreturn]] void damaged(std::string_view what) {
    throw base::Error(base::concat(what, "; the trace is damaged, so record it again"));
}

std::uint32_t checkedSize(std::uint32_t value, std::uint32_t limit, std::string_view what) {
    if (value == 0 || value > limit)
        damaged(base::concat("a DPU has 1 to ", limit, " ", what, ", not ", value));
    return value;
}

} // namespace

void TraceDecoder::feed(std::span<const std::byte> bytes) {
    if (inRecord()) {
        const std::size_t taken = std::min(bytes.size(), kRecordBytes - partialSize_);
        std::ranges::copy(bytes.first(taken), partial_.begin() + partialSize_);
        bytes = bytes.subspan(taken);
        partialSize_ += taken;
        if (partialSize_ < kRecordBytes)
            return;
        decodeAll(partial_);
    }
    partialSize_ = bytes.size() % kRecordBytes;
    decodeAll(bytes.first(bytes.size() - partialSize_));
    std::ranges::copy(bytes.last(partialSize_), partial_.begin());
}

void TraceDecoder::flush() {
    try {
        sendCopy();
    } catch (const base::Error& error) {
        throw base::Error(base::concat("record ", index_ - 1, ": ", error.what()));
    }
}

void TraceDecoder::decodeAll(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        std::size_t taken = 1;
        if (machine_ && bytes[0] == std::byte{0}) {
            flush();
            taken = runSteps(bytes);
        } else {
            try {
                decode(bytes.first<kRecordBytes>());
            } catch (const Explained&) {
                throw;
            } catch (const base::Error& error) {
                throw base::Error(base::concat("record ", index_, ": ", error.what()));
            }
        }
        index_ += taken;
        bytes = bytes.subspan(taken * kRecordBytes);
    }
}

/// Only the machine knows which step of a run it fails at, so its errors name the record themselves.
std::size_t TraceDecoder::runSteps(std::span<const std::byte> bytes) {
    const std::span steps(reinterpret_cast<const dpu::Step*>(bytes.data()), bytes.size() / kRecordBytes);
    const std::uint64_t before = machine_->instructions();
    const std::size_t taken = machine_->run(steps, index_);
    if (machine_->state() != engine::Machine::State::Deadlocked) {
        spins_ = false;
    } else if (!spins_ && !machine_->inActivity()) {
        const std::uint64_t executed =
            std::ranges::count_if(steps.first(taken), [](const dpu::Step& step) { return !step.isRepeated(); });
        spins_ = executed > machine_->instructions() - before;
    }
    return taken;
}

void TraceDecoder::decode(Record record) {
    if (version_ == 0)
        readVersion(record);
    const std::optional<RecordKind> known = dpu::kindOf(record, version_);
    if (!known)
        damaged(base::concat("unknown kind of record ", std::to_integer<unsigned>(record[0])));
    const RecordKind kind = *known;
    if (kind != RecordKind::Prelude && !machine_)
        damaged("the header is incomplete");
    if (kind != RecordKind::HostInstruction)
        sendCopy();

    switch (kind) {
    case RecordKind::Prelude: readPrelude(record); break;
    case RecordKind::Event: readEvent(record); break;
    case RecordKind::IramWrite: readIramWrite(record); break;
    case RecordKind::HostInstruction: readHostInstruction(record); break;
    case RecordKind::Transfer: {
        const std::uint64_t bits = field::kTransferFlags.of(record);
        const dpu::Space space = version_ != 1 && (bits & dpu::kInWram) != 0 ? dpu::Space::Wram : dpu::Space::Mram;
        machine_->transfer(space, field::kTransferAddress.of(record), field::kTransferSize.of(record),
                           (bits & dpu::kToDpu) != 0, index_);
        break;
    }
    case RecordKind::Path:
        if (!path_.empty() && path_.find('\0', path_.size() - 8) != std::string::npos)
            path_.clear(); // The load of the path before never began.
        if (path_.size() >= kMaxPathBytes)
            damaged("the program's path has no end");
        path_.append(reinterpret_cast<const char*>(&record[field::kPathBytes.offset]), field::kPathBytes.bytes);
        break;
    case RecordKind::SetPc: machine_->setPc(field::kThread.of(record), field::kNewPc.of(record)); break;
    case RecordKind::SetRegister:
        machine_->setRegister(field::kThread.of(record), field::kRegisterIndex.of(record),
                              field::kRegisterValue.of(record));
        break;
    case RecordKind::Execute:
    case RecordKind::Ignored: break;
    }
}

void TraceDecoder::readVersion(Record record) {
    const std::optional<dpu::TraceFormat> format = dpu::formatOf(record);
    if (base::textOfBytes(record) == kScriptMark)
        throw Explained("this is the script of a kept run, which is read only in its folder and as it was kept; name "
                        "that file, or make a trace of it with --export-trace");
    if (!format)
        throw Explained("not a DPU trace; name the trace-XXXX-YY files that the simulator writes to $UPMEM_TRACE_DIR");
    if (!format->isKnown)
        throw Explained(
            base::concat("trace format ", format->number,
                         " is not supported; record it with SDK 2020.3 (format 1), or 2021.3 or later (format 4)"));
    version_ = format->number;
}

void TraceDecoder::readPrelude(Record record) {
    const auto key = static_cast<PreludeKey>(field::kPreludeKey.of(record));
    const std::uint32_t value = field::kPreludeValue.of(record);
    if (static_cast<unsigned>(key) != preludeKey_ || (key == PreludeKey::Version && value != version_))
        damaged("the header is out of order");
    machine_ = nullptr;
    preludeKey_ = key == PreludeKey::End ? 0 : preludeKey_ + 1;
    switch (key) {
    case PreludeKey::Threads: chip_.threads = checkedSize(value, dpu::kMaxTasklets, "threads"); break;
    case PreludeKey::Iram: chip_.iramSlots = checkedSize(value, dpu::kIramSlots, "IRAM slots"); break;
    case PreludeKey::Mram: chip_.mramBytes = checkedSize(value, dpu::kMramBytes, "bytes of MRAM"); break;
    case PreludeKey::Wram: chip_.wramBytes = checkedSize(value, dpu::kWramBytes, "bytes of WRAM"); break;
    case PreludeKey::End:
        activities_.clear();
        path_.clear();
        firstOfPair_.reset();
        machine_ = &client_->allocate(chip_);
        break;
    default: break;
    }
}

void TraceDecoder::readEvent(Record record) {
    const std::uint64_t number = field::kEventActivity.of(record);
    if (number > static_cast<unsigned>(dpu::Activity::DebugAction))
        damaged(base::concat("unknown event ", number));
    const auto activity = static_cast<dpu::Activity>(number);
    if (field::kEventBegins.of(record) != 0) {
        if (activities_.size() == kMaxNesting)
            damaged("events begin and never end");
        if (activity == dpu::Activity::LoadProgram)
            loading_ = {path_.substr(0, path_.find('\0')), {}};
        path_.clear();
        activities_.push_back(activity);
        machine_->begin(activity);
        return;
    }
    if (activities_.empty() || activities_.back() != activity)
        damaged("an event ends that has not begun");
    activities_.pop_back();
    machine_->end();
    if (activity == dpu::Activity::LoadProgram)
        client_->load(loading_);
}

void TraceDecoder::readIramWrite(Record record) {
    const std::uint64_t word = field::kInstructionWord.of(record);
    const std::uint32_t slot = field::kIramSlot.of(record);
    if (slot >= chip_.iramSlots)
        damaged(base::concat("IRAM has no slot ", slot));
    machine_->writeIram(slot, word, version_ == 1 || field::kIramWriter.of(record) >= chip_.threads);
    if (!activities_.empty() && activities_.back() == dpu::Activity::LoadProgram) {
        loading_.words.resize(std::max<std::size_t>(loading_.words.size(), slot + 1));
        loading_.words[slot] = word;
    }
}

void TraceDecoder::readHostInstruction(Record record) {
    using Kind = dpu::HostInstruction::Kind;
    const std::uint64_t word = field::kInstructionWord.of(record);
    const auto [kind, operand] = dpu::hostInstructionOf(word);
    if (kind != Kind::Load && kind != Kind::Store) {
        sendCopy();
        if (kind == Kind::Boot)
            machine_->setPc(operand, 0);
        return;
    }
    if (firstOfPair_ != word) {
        firstOfPair_ = word;
        return;
    }
    firstOfPair_.reset();
    if (copy_ && copy_->toDpu == (kind == Kind::Store) && copy_->address + copy_->size == operand) {
        copy_->size += kWordBytes;
        return;
    }
    sendCopy();
    copy_ = {operand, kWordBytes, kind == Kind::Store, index_};
}

void TraceDecoder::sendCopy() {
    if (const std::optional<HostCopy> copy = std::exchange(copy_, std::nullopt))
        machine_->transfer(dpu::Space::Wram, copy->address, copy->size, copy->toDpu, copy->record);
}

} // namespace dpucheck::adapters
