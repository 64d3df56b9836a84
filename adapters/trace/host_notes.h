#pragma once

// What the built-in simulator knows of a host and the vendor's records have no place for.

#include "dpu/records.h"
#include "rules/findings/finding.h"

#include <filesystem>
#include <functional>
#include <utility>

namespace dpucheck::adapters {

struct HostNote {
    enum class Kind : std::uint8_t {
        Load,
        CopyTo,
        CopyFrom,
        Launch,
        FetchDiffers, ///< The copy before brought other bytes than in the default order.
        HostFails,    ///< And it passes in the default order.
        Stray,        ///< The copy that follows takes the span from outside its buffer.
        Stop,         ///< The run is stopped here.
        Spins,        ///< So many failed tries for the lock at the span's start have had no record.
    };

    Kind kind = Kind::Load;
    std::uint64_t record = 0;  ///< It comes before the record with this index.
    engine::SharedStack stack; ///< Of the host's call; null for a note that is of none.
    dpu::Span span;
    std::uint64_t seed = 0;
    std::string failure;      ///< As in "exited with status 3".
    std::uint32_t launch = 0; ///< The number of a launch in its process; 0 if it is not known.
    std::shared_ptr<const engine::HostBuffer> buffer;
    std::uint64_t count = 0;
    std::uint32_t call = 0;                  ///< As HostCallEvent::number; 0 if it is not known.
    std::vector<engine::HostExtent> extents; ///< Of a copy's bytes, in their order; empty if that is not known.
};

/// Plays the bytes [from, to) of a trace, and takes each of the notes [next, end) once the records before it, and
/// `lag` more, have been played. `play(from, to)` returns whether to go on, and so does this. It moves `next` on.
template <typename Iterator, typename Play, typename Take>
bool playWithNotes(std::uint64_t from, std::uint64_t to, Iterator& next, Iterator end, unsigned lag, Play play,
                   Take take) {
    for (; next != end && next->record < to / sizeof(dpu::Step) + 1 - lag; ++next) {
        const std::uint64_t due = std::max(from, (next->record + lag) * sizeof(dpu::Step));
        if (!play(std::exchange(from, due), due))
            return false;
        take(*next);
    }
    return play(from, to);
}

/// "trace-0000-00.zst.host" for "trace-0000-00.zst": where a kept run of version 1 has them.
std::filesystem::path hostNotesOf(const std::filesystem::path& trace);

/// Where the data of a note is, among the uncompressed bytes of its file.
struct StoredData {
    std::uint64_t offset = 0;
    std::uint32_t size = 0;
};

/// Reads those of a trace, if it has any. Throws Error.
void readHostNotes(const std::filesystem::path& trace, const std::function<void(HostNote, StoredData)>& take);

} // namespace dpucheck::adapters
