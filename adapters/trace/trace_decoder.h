#pragma once

#include "engine/machine.h"

#include <optional>
#include <string>
#include <vector>

namespace dpucheck::adapters {

/// What a trace says of a program that the host loaded.
struct LoadedCode {
    std::string path;                 ///< As recorded; empty for a program loaded from memory.
    std::vector<std::uint64_t> words; ///< By pc.
};

/// Drives a machine with the records of a trace of format 1 or 4.
class TraceDecoder {
public:
    class Client {
    public:
        virtual ~Client() = default;
        /// A DPU was allocated. The machine before, if any, is no longer used.
        virtual engine::Machine& allocate(const dpu::Chip& chip) = 0;
        /// A load has ended: find the program and give it to the machine.
        virtual void load(const LoadedCode& code) = 0;
    };

    explicit TraceDecoder(Client& client) : client_(&client) {}

    /// Lets a copy go on with another client, whose machine is in the same state.
    void handOver(Client& client, engine::Machine* machine) {
        client_ = &client;
        machine_ = machine_ ? machine : nullptr;
    }

    /// Takes bytes cut anywhere. Throws Error, which names the record; nothing may be fed after that.
    void feed(std::span<const std::byte> bytes);
    /// Passes on a host copy that was held back in case it goes on. More bytes may follow.
    void flush();

    std::uint64_t records() const { return index_; }
    bool inRecord() const { return partialSize_ != 0; }
    bool inPrelude() const { return preludeKey_ != 0; }
    /// A path has been recorded, and its load has not begun.
    bool beforeLoad() const { return !path_.empty(); }
    /// The program went on executing after its deadlock was proven, so its launch never returns.
    bool spins() const { return spins_ && machine_ && machine_->state() == engine::Machine::State::Deadlocked; }

private:
    static constexpr std::size_t kRecordBytes = sizeof(dpu::Step);
    using Record = dpu::RecordView;

    struct HostCopy {
        dpu::Address address = 0;
        std::uint32_t size = 0;
        bool toDpu = false;
        std::uint64_t record = 0;
    };

    void decodeAll(std::span<const std::byte> bytes);
    std::size_t runSteps(std::span<const std::byte> bytes);
    void decode(Record record);
    void readVersion(Record record);
    void readPrelude(Record record);
    void readEvent(Record record);
    void readIramWrite(Record record);
    void readHostInstruction(Record record);
    void sendCopy();

    Client* client_;
    engine::Machine* machine_ = nullptr; ///< Null until a prelude has ended.
    std::uint64_t index_ = 0;
    std::array<std::byte, kRecordBytes> partial_{};
    std::size_t partialSize_ = 0;

    bool spins_ = false;

    unsigned version_ = 0;
    unsigned preludeKey_ = 0; ///< The next one.
    dpu::Chip chip_;
    std::vector<dpu::Activity> activities_;
    std::string path_;
    LoadedCode loading_;
    std::optional<std::uint64_t> firstOfPair_; ///< Format 1 records each host load and store twice.
    std::optional<HostCopy> copy_;
};

} // namespace dpucheck::adapters
