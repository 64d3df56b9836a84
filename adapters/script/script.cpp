#include "adapters/script/script.h"

#include "adapters/report/json_reader.h"
#include "adapters/run_files.h"
#include "adapters/script/packed_course.h"
#include "adapters/trace/host_json.h"

#include <cstring>

namespace dpucheck::adapters {
namespace {

constexpr std::uint32_t kLongestEntry = 1 << 24;
/// The kind in which a Stretch is written: its checksum and its packed course. With plain fields it is only read.
constexpr std::uint32_t kPackedStretch = 5;
/// A twentieth of a byte for each record of a full one. Up to that a script is not worth the time to pack it well.
constexpr std::uint64_t kBytesOfSparseStretch = 100;

[[noreturn]] void refuseScript() {
    throw base::Error("the kept script of this DPU is damaged; run the program again");
}

/// What a note has in place of its pointers: the number of its stack, from 1, and JSON with all that is new or rare.
struct NoteExtras {
    std::uint32_t stack = 0;
    std::string json;
};

/// Shows `field` each member in the order of the file, for writing and for reading.
template <typename Entry>
void forEachField(Entry& entry, NoteExtras& extras, const auto& field) {
    using Kind = std::remove_const_t<Entry>;
    if constexpr (std::same_as<Kind, script::Allocation>)
        field(entry.chip.threads, entry.chip.iramSlots, entry.chip.wramBytes, entry.chip.mramBytes);
    else if constexpr (std::same_as<Kind, script::Note>)
        field(entry.kind, entry.span.space, entry.span.begin, entry.span.end, entry.record, entry.call, entry.launch,
              entry.seed, entry.count, extras.stack, extras.json, entry.failure, entry.extents, entry.data);
    else if constexpr (std::same_as<Kind, script::Program>)
        field(entry.path, entry.words);
    else if constexpr (std::same_as<Kind, script::IramWrite>)
        field(entry.slot, entry.word);
    else
        field(entry.checksum, entry.course.slices, entry.course.inRounds, entry.course.wakes, entry.course.moments);
}

/// Numbers are little-endian, and a list starts with its length.
template <typename Field>
void putField(std::string& out, const Field& field) {
    if constexpr (std::ranges::range<Field>) {
        putField(out, static_cast<std::uint32_t>(field.size()));
        out += base::textOfBytes(std::as_bytes(std::span(field)));
    } else {
        out += base::textOfBytes(std::as_bytes(std::span(&field, 1)));
    }
}

template <typename Field>
void takeField(std::string_view& in, Field& field) {
    std::span<std::byte> into = std::as_writable_bytes(std::span(&field, 1));
    if constexpr (std::ranges::range<Field>) {
        std::uint32_t count = 0;
        takeField(in, count);
        if (count > in.size() / sizeof field[0])
            refuseScript();
        field.resize(count);
        into = std::as_writable_bytes(std::span(field));
    }
    if (in.copy(reinterpret_cast<char*>(into.data()), into.size()) != into.size())
        refuseScript();
    in.remove_prefix(into.size());
}

struct EntryHead {
    std::uint32_t kind = 0, bytes = 0;
};

script::Entry blankEntry(std::uint32_t kind) {
    static const std::array<script::Entry, std::variant_size_v<script::Entry>> kBlanks{
        script::Allocation(), script::Note(), script::Program(), script::IramWrite(), script::Stretch()};
    if (kind >= kBlanks.size())
        refuseScript();
    return kBlanks.at(kind);
}

script::Stretch packedStretchIn(std::string_view body) {
    std::uint64_t checksum = 0;
    takeField(body, checksum);
    std::optional<simulator::Course> course = unpackedCourse(body);
    if (!course)
        refuseScript();
    return {std::move(*course), checksum};
}

void complete(script::Note& note, const NoteExtras& extras, std::map<std::uint32_t, engine::SharedStack>& stacks) try {
    const bool isInMram = note.span.space == dpu::Space::Mram;
    if (note.kind > HostNote::Kind::Spins || (!isInMram && note.span.space != dpu::Space::Wram) ||
        note.span.begin < 0 || note.span.end < note.span.begin ||
        note.span.end > (isInMram ? dpu::kMramBytes : dpu::kWramBytes))
        refuseScript();
    const HostJson json = extras.json.empty() ? HostJson() : HostJson::parse(extras.json, refuseDeepNesting);
    if (json.contains("stack"))
        stacks.emplace(extras.stack, stackIn(json.at("stack")));
    if (json.contains("buffer"))
        note.buffer = std::make_shared<const engine::HostBuffer>(bufferIn(json.at("buffer")));
    note.stack = stacks[extras.stack];
} catch (const HostJson::exception&) {
    refuseScript();
}

} // namespace

ScriptWriter::ScriptWriter(TraceWriter& file, std::string_view data, bool isOneUp) : file_(file) {
    std::string head(kScriptMark);
    putField(head, static_cast<std::uint8_t>(isOneUp ? 1 : 0));
    head += data;
    file_.write(std::as_bytes(std::span(head)));
}

void ScriptWriter::write(std::uint32_t kind, std::string_view body) {
    const EntryHead head{kind, static_cast<std::uint32_t>(body.size())};
    bytes_ += sizeof head + body.size();
    stretches_ += kind == kPackedStretch ? 1 : 0;
    file_.setLevel(bytes_ <= stretches_ * kBytesOfSparseStretch ? Packing::kQuick : Packing::kThorough);
    file_.write(std::as_bytes(std::span(&head, 1)));
    file_.write(std::as_bytes(std::span(body)));
}

void ScriptWriter::write(const script::Entry& entry) {
    thread_local std::string body;
    body.clear();
    if (const auto* stretch = std::get_if<script::Stretch>(&entry)) {
        putField(body, stretch->checksum);
        appendPacked(body, stretch->course);
        return write(kPackedStretch, body);
    }
    NoteExtras extras;
    if (const auto* note = std::get_if<script::Note>(&entry)) {
        HostJson news;
        if (note->stack) {
            const auto [known, isNew] = stacks_.try_emplace(note->stack, stacks_.size() + 1);
            extras.stack = known->second;
            if (isNew)
                news["stack"] = jsonOfStack(*note->stack);
        }
        if (note->buffer)
            news["buffer"] = jsonOfBuffer(*note->buffer);
        extras.json = news.is_null() ? "" : textOf(news);
    }
    const auto put = [&](const auto&... fields) { (putField(body, fields), ...); };
    std::visit([&](const auto& one) { forEachField(one, extras, put); }, entry);
    write(entry.index(), body);
}

ScriptReader::ScriptReader(const std::filesystem::path& file) : file_(file, false) {
    const bool isOneUp = bytesAt(start_, 1) != std::string(1, '\0');
    const std::filesystem::path folder = canonical(file).parent_path();
    data_.emplace(keptFileIn(isOneUp ? folder.parent_path() : folder, bytesAt(start_, keptNameOf("").size())));
}

std::string ScriptReader::bytesAt(std::uint64_t& offset, std::size_t size) {
    std::string bytes;
    while (bytes.size() < size) {
        const std::string_view part = base::textOfBytes(file_.at(offset)).substr(0, size - bytes.size());
        if (part.empty())
            refuseScript();
        bytes += part;
        offset += part.size();
    }
    return bytes;
}

std::optional<script::Entry> ScriptReader::read(std::uint64_t& offset) {
    if (file_.at(offset).empty())
        return std::nullopt;
    EntryHead head;
    bytesAt(offset, sizeof head).copy(reinterpret_cast<char*>(&head), sizeof head);
    if (head.bytes > kLongestEntry)
        refuseScript();
    const std::string body = bytesAt(offset, head.bytes);
    if (head.kind == kPackedStretch)
        return packedStretchIn(body);
    script::Entry entry = blankEntry(head.kind);
    std::string_view rest = body;
    NoteExtras extras;
    const auto take = [&](auto&... fields) { (takeField(rest, fields), ...); };
    std::visit([&](auto& one) { forEachField(one, extras, take); }, entry);
    if (auto* note = std::get_if<script::Note>(&entry))
        complete(*note, extras, stacks_);
    return entry;
}

} // namespace dpucheck::adapters
