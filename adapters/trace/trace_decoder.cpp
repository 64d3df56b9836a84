#include "adapters/trace/trace_decoder.h"

#include "base/error.h"
#include "base/text.h"

#include <algorithm>
#include <utility>

namespace dpucheck::adapters {
namespace {

enum class Kind : std::uint8_t {
    Execute,
    Transfer,
    IramWrite,
    Path,
    Event,
    Prelude,
    HostInstruction,
    SetPc,
    SetRegister,
    Ignored,
};
// By the first byte of a record.
constexpr std::array kKindsOfFormat1{Kind::Execute,   Kind::Ignored, Kind::HostInstruction, Kind::Transfer,
                                     Kind::IramWrite, Kind::Path,    Kind::Event,           Kind::Prelude};
constexpr std::array kKindsOfFormat4{Kind::Execute, Kind::Transfer, Kind::IramWrite,   Kind::Path,   Kind::Event,
                                     Kind::Prelude, Kind::SetPc,    Kind::SetRegister, Kind::Ignored};
constexpr unsigned kPreludeOfFormat1 = 7, kPreludeOfFormat4 = 5;

enum PreludeKey : std::uint8_t { kVersion, kThreads, kRegisters, kIram, kMram, kWram, kEnd };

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

std::uint64_t field(std::span<const std::byte> record, std::size_t offset, std::size_t size) {
    std::uint64_t value = 0;
    std::memcpy(&value, &record[offset], size);
    return value;
}

/// One of format 1's host instructions: a fixed word, with the bits of an operand scattered over it.
struct HostForm {
    struct Piece {
        unsigned inOperand, width, inWord;
    };

    std::uint64_t word;
    std::array<Piece, 8> pieces;

    std::optional<std::uint32_t> operandOf(std::uint64_t instruction) const {
        std::uint64_t operand = 0;
        for (const Piece& piece : pieces) {
            const std::uint64_t mask = (std::uint64_t{1} << piece.width) - 1;
            operand |= (instruction >> piece.inWord & mask) << piece.inOperand;
            instruction &= ~(mask << piece.inWord);
        }
        return instruction == word ? std::optional<std::uint32_t>(operand) : std::nullopt;
    }
};
constexpr HostForm kHostStore{
    0x7c6044000000,
    {{{0, 4, 20}, {4, 3, 39}, {7, 1, 24}, {8, 1, 15}, {9, 1, 14}, {10, 1, 13}, {11, 1, 12}, {12, 12, 0}}}};
constexpr HostForm kHostLoad{0x706344000000,
                             {{{0, 4, 20}, {4, 4, 16}, {8, 1, 15}, {9, 1, 14}, {10, 1, 13}, {11, 1, 12}, {12, 12, 0}}}};
constexpr HostForm kHostBoot{0x7de320000000, {{{0, 4, 20}, {4, 4, 16}}}};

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
    const std::span steps(reinterpret_cast<const engine::Step*>(bytes.data()), bytes.size() / kRecordBytes);
    const std::uint64_t before = machine_->instructions();
    const std::size_t taken = machine_->run(steps, index_);
    if (machine_->state() != engine::Machine::State::Deadlocked) {
        spins_ = false;
    } else if (!spins_ && !machine_->inActivity()) {
        const std::uint64_t executed =
            std::ranges::count_if(steps.first(taken), [](const engine::Step& step) { return !step.isRepeated(); });
        spins_ = executed > machine_->instructions() - before;
    }
    return taken;
}

void TraceDecoder::decode(Record record) {
    if (version_ == 0)
        readVersion(record);
    const std::span<const Kind> kinds = version_ == 1 ? std::span<const Kind>(kKindsOfFormat1) : kKindsOfFormat4;
    const std::uint64_t number = field(record, 0, 1);
    if (number >= kinds.size())
        damaged(base::concat("unknown kind of record ", number));
    const Kind kind = kinds[number];
    if (kind != Kind::Prelude && !machine_)
        damaged("the header is incomplete");
    if (kind != Kind::HostInstruction)
        sendCopy();

    switch (kind) {
    case Kind::Prelude: readPrelude(record); break;
    case Kind::Event: readEvent(record); break;
    case Kind::IramWrite: readIramWrite(record); break;
    case Kind::HostInstruction: readHostInstruction(record); break;
    case Kind::Transfer: {
        const std::uint64_t bits = field(record, 9, 1);
        const engine::Space space = version_ == 4 && (bits & 2) != 0 ? engine::Space::Wram : engine::Space::Mram;
        machine_->transfer(space, field(record, 1, 4), field(record, 5, 4), (bits & 1) != 0, index_);
        break;
    }
    case Kind::Path:
        if (!path_.empty() && path_.find('\0', path_.size() - 8) != std::string::npos)
            path_.clear(); // The load of the path before never began.
        if (path_.size() >= kMaxPathBytes)
            damaged("the program's path has no end");
        path_.append(reinterpret_cast<const char*>(&record[1]), 8);
        break;
    case Kind::SetPc: machine_->setPc(field(record, 1, 1) & engine::Step::kThreadMask, field(record, 2, 2)); break;
    case Kind::SetRegister:
        machine_->setRegister(field(record, 1, 1) & engine::Step::kThreadMask, field(record, 6, 1) & 0x1f,
                              field(record, 2, 4));
        break;
    case Kind::Execute:
    case Kind::Ignored: break;
    }
}

void TraceDecoder::readVersion(Record record) {
    const std::uint64_t kind = field(record, 0, 1), version = field(record, 2, 4);
    if (field(record, 1, 1) != kVersion || (kind != kPreludeOfFormat1 && kind != kPreludeOfFormat4))
        throw Explained("not a DPU trace; name the trace-XXXX-YY files that the simulator writes to $UPMEM_TRACE_DIR");
    if (version != (kind == kPreludeOfFormat1 ? 1 : 4))
        throw Explained(
            base::concat("trace format ", version,
                         " is not supported; record it with SDK 2020.3 (format 1), or 2021.3 or later (format 4)"));
    version_ = version;
}

void TraceDecoder::readPrelude(Record record) {
    const unsigned key = field(record, 1, 1);
    const std::uint32_t value = field(record, 2, 4);
    if (key != preludeKey_ || (key == kVersion && value != version_))
        damaged("the header is out of order");
    machine_ = nullptr;
    preludeKey_ = key == kEnd ? 0 : key + 1;
    switch (key) {
    case kThreads: chip_.threads = checkedSize(value, engine::kMaxTasklets, "threads"); break;
    case kIram: chip_.iramSlots = checkedSize(value, engine::kIramSlots, "IRAM slots"); break;
    case kMram: chip_.mramBytes = checkedSize(value, engine::kMramBytes, "bytes of MRAM"); break;
    case kWram: chip_.wramBytes = checkedSize(value, engine::kWramBytes, "bytes of WRAM"); break;
    case kEnd:
        activities_.clear();
        path_.clear();
        firstOfPair_.reset();
        machine_ = &client_->allocate(chip_);
        break;
    default: break;
    }
}

void TraceDecoder::readEvent(Record record) {
    const std::uint64_t number = field(record, 2, 1);
    if (number > static_cast<unsigned>(engine::Activity::DebugAction))
        damaged(base::concat("unknown event ", number));
    const auto activity = static_cast<engine::Activity>(number);
    if (field(record, 1, 1) != 0) {
        if (activities_.size() == kMaxNesting)
            damaged("events begin and never end");
        if (activity == engine::Activity::LoadProgram)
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
    if (activity == engine::Activity::LoadProgram)
        client_->load(loading_);
}

void TraceDecoder::readIramWrite(Record record) {
    const std::uint64_t word = field(record, 1, 6);
    const std::uint32_t slot = field(record, 7, 2);
    if (slot >= chip_.iramSlots)
        damaged(base::concat("IRAM has no slot ", slot));
    machine_->writeIram(slot, word,
                        version_ == 1 || (field(record, 9, 1) & engine::Step::kThreadMask) >= chip_.threads);
    if (!activities_.empty() && activities_.back() == engine::Activity::LoadProgram) {
        loading_.words.resize(std::max<std::size_t>(loading_.words.size(), slot + 1));
        loading_.words[slot] = word;
    }
}

void TraceDecoder::readHostInstruction(Record record) {
    const std::uint64_t word = field(record, 1, 6);
    const auto stored = kHostStore.operandOf(word);
    const auto address = stored ? stored : kHostLoad.operandOf(word);
    if (!address) {
        sendCopy();
        if (const auto thread = kHostBoot.operandOf(word))
            machine_->setPc(*thread, 0);
        return;
    }
    if (firstOfPair_ != word) {
        firstOfPair_ = word;
        return;
    }
    firstOfPair_.reset();
    if (copy_ && copy_->toDpu == stored.has_value() && copy_->address + copy_->size == *address) {
        copy_->size += kWordBytes;
        return;
    }
    sendCopy();
    copy_ = {*address, kWordBytes, stored.has_value(), index_};
}

void TraceDecoder::sendCopy() {
    if (const std::optional<HostCopy> copy = std::exchange(copy_, std::nullopt))
        machine_->transfer(engine::Space::Wram, copy->address, copy->size, copy->toDpu, copy->record);
}

} // namespace dpucheck::adapters
