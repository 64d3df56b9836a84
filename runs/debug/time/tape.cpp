#include "debug/time/tape.h"

namespace dpucheck::debug {

Tape::Tape(const std::filesystem::path& trace) : trace_(trace) {
    adapters::readHostNotes(trace, [&](adapters::HostNote note, adapters::StoredData data) {
        notes_.push_back({std::move(note), data});
    });
    if (!std::ranges::is_sorted(notes_, {}, &Note::record))
        throw base::Error("the notes on the host beside it are damaged");
    if (!notes_.empty())
        data_.emplace(adapters::hostNotesOf(trace));
}

rules::HostLine Tape::hostLineAt(std::uint64_t record) const {
    const auto after = std::ranges::upper_bound(notes_, record, {}, &Note::record);
    return after == notes_.begin() || !after[-1].stack ? rules::HostLine() : after[-1].stack->line();
}

bool Tape::play(std::uint64_t from, std::uint64_t to, Player& player) {
    // A note comes before the record of its copy, and its data takes effect after.
    auto next = std::ranges::lower_bound(notes_, from, {}, &Note::record);
    return adapters::playWithNotes(
        from * sizeof(dpu::Step), to * sizeof(dpu::Step), next, notes_.end(), 1,
        [&](std::uint64_t begin, std::uint64_t end) { return playBytes(begin, end, player); },
        [&](const Note& note) {
            if (engine::Machine* machine = player.machine())
                supply(note, *machine);
        });
}

bool Tape::playBytes(std::uint64_t offset, std::uint64_t end, Player& player) {
    while (offset < end) {
        std::span<const std::byte> bytes = trace_.at(offset);
        bytes = bytes.first(std::min<std::uint64_t>(bytes.size(), end - offset));
        if (bytes.empty() || !player.feed(bytes))
            return false;
        offset += bytes.size();
    }
    return true;
}

void Tape::supply(const Note& note, engine::Machine& machine) {
    for (std::uint32_t done = 0; data_ && done < note.data.size;) {
        std::span<const std::byte> bytes = data_->at(note.data.offset + done);
        if (bytes.empty())
            throw base::Error("the notes on the host beside it have changed");
        bytes = bytes.first(std::min<std::size_t>(bytes.size(), note.data.size - done));
        machine.supply(note.span.space, note.span.begin + done, bytes);
        done += bytes.size();
    }
}

} // namespace dpucheck::debug
