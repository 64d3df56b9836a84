#pragma once

#include "adapters/script/seekable_repeat.h"
#include "engine/machine.h"

namespace dpucheck::debug {

/// A trace or a script, with the data that the host sent, to be played from any record. Throws Error.
class Tape {
public:
    class Player {
    public:
        virtual ~Player() = default;
        /// Returns whether to go on.
        virtual bool feed(std::span<const std::byte> bytes) = 0;
        /// Null before the trace's header has ended.
        virtual engine::Machine* machine() = 0;
    };
    struct Note : adapters::script::Note {
        adapters::StoredData beside; ///< In the place of `data`, for a trace.
    };

    explicit Tape(const std::filesystem::path& trace);

    /// Empty for a trace of the vendor's.
    const std::vector<Note>& notes() const { return notes_; }
    /// That of the host's latest call on this DPU, up to and with that record; null if none is known.
    const Note* callAt(std::uint64_t record) const;
    /// How far this DPU has come when the host is about to make that call; nothing if it has come to its end.
    std::optional<std::uint64_t> recordBefore(std::uint32_t call) const;
    /// The number of the latest launch up to and with that record; 0 if there is none, or it is not known.
    std::uint32_t launchAt(std::uint64_t record) const;
    /// Plays the records [from, to). Returns false if the trace or the player has ended before. The host's data
    /// takes no more memory where `alike` has it already.
    bool play(std::uint64_t from, std::uint64_t to, Player& player, const engine::MachineState* alike = nullptr);
    /// Gives `take` what the copy or load has sent, a part at a time.
    void readData(const Note& note, const std::function<void(std::span<const std::byte>)>& take) const;

private:
    bool playBytes(std::uint64_t offset, std::uint64_t end, Player& player);
    void supply(const Note& note, engine::Machine& machine, const engine::MachineState* alike);

    // The first two, or the other two.
    std::unique_ptr<adapters::SeekableRepeat> repeat_;
    std::unique_ptr<adapters::ScriptReader> script_;
    std::unique_ptr<adapters::SeekableTrace> trace_, data_;
    std::vector<Note> notes_;
    std::vector<std::pair<std::uint32_t, std::uint64_t>> furthestCalls_; ///< Each with its record; both only grow.
};

} // namespace dpucheck::debug
