#include "adapters/trace/host_notes.h"

#include "adapters/report/json_reader.h"
#include "adapters/trace/host_json.h"
#include "adapters/trace/trace_file.h"
#include "base/error.h"
#include "base/text.h"

#include <cstring>

namespace dpucheck::adapters {
namespace {

/// Little-endian. A text, the failure and the data follow. In version 1 the text is the file of the host's call, and
/// `place` its line. In version 2 `place` numbers the stacks from 1, and the text is JSON with all that is new or rare.
struct NoteHead {
    std::uint8_t version = 2, kind = 0, isMram = 0, unused = 0;
    std::uint32_t place = 0;
    std::uint64_t record = 0;
    std::uint64_t number = 0; ///< The seed, the count, or the number of a launch.
    std::uint32_t address = 0, size = 0;
    std::uint16_t textBytes = 0, failureBytes = 0;
    std::uint32_t dataBytes = 0;
};
static_assert(sizeof(NoteHead) == 40);

using KnownStacks = std::map<std::pair<std::string, std::uint32_t>, engine::SharedStack>;

void readText(HostNote& note, const NoteHead& head, std::string_view text, KnownStacks& stacks) try {
    engine::SharedStack& stack = stacks[{head.version == 1 ? std::string(text) : "", head.place}];
    if (head.version == 1 && !stack) {
        engine::HostStack one;
        if (head.place != 0)
            one.frames.push_back({{std::string(text), head.place}});
        stack = std::make_shared<const engine::HostStack>(std::move(one));
    } else if (head.version != 1 && !text.empty()) {
        const HostJson json = HostJson::parse(text, refuseDeepNesting);
        stack = json.contains("stack") ? stackIn(json.at("stack")) : stack;
        if (json.contains("buffer"))
            note.buffer = std::make_shared<const engine::HostBuffer>(bufferIn(json.at("buffer")));
    }
    note.stack = stack;
} catch (const HostJson::exception&) {
    throw base::Error("it is damaged");
}

/// Returns how many bytes it took, which is 0 if the note is not whole yet.
std::size_t takeNote(std::string_view bytes, std::uint64_t offset, KnownStacks& stacks,
                     const std::function<void(HostNote, StoredData)>& take) {
    NoteHead head;
    if (bytes.size() < sizeof head)
        return 0;
    std::memcpy(&head, bytes.data(), sizeof head);
    const dpu::Span span = dpu::spanOf(head.isMram != 0 ? dpu::Space::Mram : dpu::Space::Wram, head.address, head.size);
    if (head.version == 0 || head.version > NoteHead().version ||
        head.kind > static_cast<unsigned>(HostNote::Kind::Spins) ||
        span.end > (head.isMram != 0 ? dpu::kMramBytes : dpu::kWramBytes) || head.dataBytes > head.size)
        throw base::Error("it is damaged, or a later dpucheck wrote it");
    const std::size_t failure = sizeof head + head.textBytes, data = failure + head.failureBytes;
    if (bytes.size() < data + head.dataBytes)
        return 0;
    HostNote note{static_cast<HostNote::Kind>(head.kind),
                  head.record,
                  nullptr,
                  span,
                  head.number,
                  std::string(bytes.substr(failure, head.failureBytes))};
    note.launch = note.kind == HostNote::Kind::Launch ? head.number : 0;
    note.count = head.number;
    readText(note, head, bytes.substr(sizeof head, head.textBytes), stacks);
    take(std::move(note), {offset + data, head.dataBytes});
    return data + head.dataBytes;
}

} // namespace

void HostNoteWriter::write(TraceWriter& writer, const HostNote& note, std::span<const std::byte> data) {
    NoteHead head;
    head.kind = static_cast<std::uint8_t>(note.kind);
    head.isMram = note.span.space == dpu::Space::Mram ? 1 : 0;
    HostJson news;
    if (note.stack) {
        const auto [known, isNew] = stacks_.try_emplace(note.stack, stacks_.size() + 1);
        head.place = known->second;
        if (isNew)
            news["stack"] = jsonOfStack(*note.stack);
    }
    if (note.buffer)
        news["buffer"] = jsonOfBuffer(*note.buffer);
    std::string text = news.is_null() ? "" : textOf(news);
    if (text.size() > UINT16_MAX)
        text = textOf(HostJson{{"stack", jsonOfStack({})}});
    head.record = note.record;
    head.number = note.kind == HostNote::Kind::Launch  ? note.launch
                  : note.kind == HostNote::Kind::Spins ? note.count
                                                       : note.seed;
    head.address = note.span.begin;
    head.size = note.span.end - note.span.begin;
    head.textBytes = text.size();
    head.failureBytes = note.failure.size();
    head.dataBytes = data.size();
    writer.write(std::as_bytes(std::span(&head, 1)));
    writer.write(std::as_bytes(std::span(text)));
    writer.write(std::as_bytes(std::span(note.failure).first(head.failureBytes)));
    writer.write(data);
}

std::filesystem::path hostNotesOf(const std::filesystem::path& trace) {
    return trace.native() + ".host";
}

void readHostNotes(const std::filesystem::path& trace, const std::function<void(HostNote, StoredData)>& take) try {
    if (std::error_code ignored; !std::filesystem::is_regular_file(hostNotesOf(trace), ignored))
        return;
    std::string pending;
    std::uint64_t offset = 0;
    KnownStacks stacks;
    readTraceFile(hostNotesOf(trace), false, [&](std::span<const std::byte> bytes, std::uint64_t) {
        pending.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        std::size_t done = 0;
        while (const std::size_t taken = takeNote(std::string_view(pending).substr(done), offset + done, stacks, take))
            done += taken;
        pending.erase(0, done);
        offset += done;
        return true;
    });
    if (!pending.empty() || offset == 0)
        throw base::Error(offset + pending.size() == 0 ? "it is empty; run the program again" : "it is cut short");
} catch (const base::Error& error) {
    throw base::Error(base::concat("cannot use ", hostNotesOf(trace).filename().string(), ": ", error.what()));
}

} // namespace dpucheck::adapters
