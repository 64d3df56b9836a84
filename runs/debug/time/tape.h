#pragma once

#include "adapters/trace/host_notes.h"
#include "adapters/trace/seekable_trace.h"
#include "engine/machine.h"

namespace dpucheck::debug {

/// A trace with the data that the host sent, to be played from any record. Throws Error.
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
    struct Note : adapters::HostNote {
        adapters::StoredData data;
    };

    explicit Tape(const std::filesystem::path& trace);

    /// Empty for a trace of the vendor's.
    const std::vector<Note>& notes() const { return notes_; }
    /// The host's latest call before that record has been played; line 0 if it is not known.
    rules::HostLine hostLineAt(std::uint64_t record) const;
    /// Plays the records [from, to). Returns false if the trace or the player has ended before.
    bool play(std::uint64_t from, std::uint64_t to, Player& player);

private:
    bool playBytes(std::uint64_t offset, std::uint64_t end, Player& player);
    void supply(const Note& note, engine::Machine& machine);

    adapters::SeekableTrace trace_;
    std::optional<adapters::SeekableTrace> data_;
    std::vector<Note> notes_;
};

} // namespace dpucheck::debug
