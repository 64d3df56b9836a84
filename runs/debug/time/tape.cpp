#include "debug/time/tape.h"

#include "adapters/script/record_stream.h"

namespace dpucheck::debug {

Tape::Tape(const std::filesystem::path& trace) {
    if (adapters::isScript(trace)) {
        repeat_ = std::make_unique<adapters::SeekableRepeat>(trace);
        script_ = std::make_unique<adapters::ScriptReader>(trace);
        for (std::uint64_t offset = script_->start(); std::optional entry = script_->read(offset);)
            if (auto* note = std::get_if<adapters::script::Note>(&*entry))
                notes_.push_back({std::move(*note)});
    } else {
        trace_ = std::make_unique<adapters::SeekableTrace>(trace);
        adapters::readHostNotes(trace, [&](adapters::HostNote note, adapters::StoredData data) {
            notes_.push_back({{std::move(note)}, data});
        });
        if (!notes_.empty())
            data_ = std::make_unique<adapters::SeekableTrace>(adapters::hostNotesOf(trace));
    }
    if (!std::ranges::is_sorted(notes_, {}, &Note::record))
        throw base::Error("the notes on its host are damaged");
    for (const Note& note : notes_)
        if (note.call > (furthestCalls_.empty() ? 0 : furthestCalls_.back().first))
            furthestCalls_.emplace_back(note.call, note.record);
}

const Tape::Note* Tape::callAt(std::uint64_t record) const {
    const auto found = std::find_if(std::reverse_iterator(std::ranges::upper_bound(notes_, record, {}, &Note::record)),
                                    notes_.rend(), [](const Note& note) { return note.kind <= Note::Kind::Launch; });
    return found == notes_.rend() ? nullptr : &*found;
}

std::optional<std::uint64_t> Tape::recordBefore(std::uint32_t call) const {
    const auto found = std::ranges::lower_bound(furthestCalls_, std::pair(call, std::uint64_t{0}));
    return found == furthestCalls_.end() ? std::nullopt : std::optional(found->second);
}

std::uint32_t Tape::launchAt(std::uint64_t record) const {
    const auto found = std::find_if(std::reverse_iterator(std::ranges::upper_bound(notes_, record, {}, &Note::record)),
                                    notes_.rend(), [](const Note& note) { return note.kind == Note::Kind::Launch; });
    return found == notes_.rend() ? 0 : found->launch;
}

bool Tape::play(std::uint64_t from, std::uint64_t to, Player& player, const engine::MachineState* alike) {
    // A note comes before the record of its copy, and its data takes effect after.
    auto next = std::ranges::lower_bound(notes_, from, {}, &Note::record);
    return adapters::playWithNotes(
        from * sizeof(dpu::Step), to * sizeof(dpu::Step), next, notes_.end(), 1,
        [&](std::uint64_t begin, std::uint64_t end) { return playBytes(begin, end, player); },
        [&](const Note& note) {
            if (engine::Machine* machine = player.machine())
                supply(note, *machine, alike);
        });
}

bool Tape::playBytes(std::uint64_t offset, std::uint64_t end, Player& player) {
    while (offset < end) {
        std::span<const std::byte> bytes = repeat_ ? repeat_->at(offset) : trace_->at(offset);
        bytes = bytes.first(std::min<std::uint64_t>(bytes.size(), end - offset));
        if (bytes.empty() || !player.feed(bytes))
            return false;
        offset += bytes.size();
    }
    return true;
}

void Tape::readData(const Note& note, const std::function<void(std::span<const std::byte>)>& take) const {
    std::int64_t room = note.span.end - note.span.begin;
    for (const adapters::StoredPiece& piece : note.data) {
        if ((room -= piece.size) < 0)
            throw base::Error("the notes on its host are damaged");
        take(script_->data().read(piece));
    }
    for (std::uint32_t done = 0; done < note.beside.size;) {
        std::span<const std::byte> bytes = data_->at(note.beside.offset + done);
        if (bytes.empty())
            throw base::Error("the notes on the host beside it have changed");
        bytes = bytes.first(std::min<std::size_t>(bytes.size(), note.beside.size - done));
        take(bytes);
        done += bytes.size();
    }
}

void Tape::supply(const Note& note, engine::Machine& machine, const engine::MachineState* alike) {
    auto address = static_cast<dpu::Address>(note.span.begin);
    readData(note, [&](std::span<const std::byte> bytes) {
        machine.supply(note.span.space, address, bytes, alike);
        address += bytes.size();
    });
}

} // namespace dpucheck::debug
