#include "adapters/trace/host_notes.h"

#include "adapters/trace/trace_file.h"
#include "base/error.h"
#include "base/text.h"

#include <cstring>

namespace dpucheck::adapters {
namespace {

/// Little-endian. The file's name, the failure and the data follow.
struct NoteHead {
    std::uint8_t version = 1, kind = 0, isMram = 0, unused = 0;
    std::uint32_t line = 0;
    std::uint64_t record = 0, seed = 0;
    std::uint32_t address = 0, size = 0;
    std::uint16_t fileBytes = 0, failureBytes = 0;
    std::uint32_t dataBytes = 0;
};
static_assert(sizeof(NoteHead) == 40);

/// Returns how many bytes it took, which is 0 if the note is not whole yet.
std::size_t takeNote(std::string_view bytes, std::uint64_t offset,
                     const std::function<void(HostNote, StoredData)>& take) {
    NoteHead head;
    if (bytes.size() < sizeof head)
        return 0;
    std::memcpy(&head, bytes.data(), sizeof head);
    const dpu::Span span = dpu::spanOf(head.isMram != 0 ? dpu::Space::Mram : dpu::Space::Wram, head.address, head.size);
    if (head.version != NoteHead().version || head.kind > static_cast<unsigned>(HostNote::Kind::HostFails) ||
        span.end > (head.isMram != 0 ? dpu::kMramBytes : dpu::kWramBytes) || head.dataBytes > head.size)
        throw base::Error("it is damaged, or a later dpucheck wrote it");
    const std::size_t failure = sizeof head + head.fileBytes, data = failure + head.failureBytes;
    if (bytes.size() < data + head.dataBytes)
        return 0;
    take({static_cast<HostNote::Kind>(head.kind),
          head.record,
          {std::string(bytes.substr(sizeof head, head.fileBytes)), head.line},
          span,
          head.seed,
          std::string(bytes.substr(failure, head.failureBytes))},
         {offset + data, head.dataBytes});
    return data + head.dataBytes;
}

} // namespace

void writeHostNote(TraceWriter& writer, const HostNote& note, std::span<const std::byte> data) {
    NoteHead head;
    head.kind = static_cast<std::uint8_t>(note.kind);
    head.isMram = note.span.space == dpu::Space::Mram ? 1 : 0;
    head.line = note.line.line;
    head.record = note.record;
    head.seed = note.seed;
    head.address = note.span.begin;
    head.size = note.span.end - note.span.begin;
    head.fileBytes = note.line.file.size();
    head.failureBytes = note.failure.size();
    head.dataBytes = data.size();
    writer.write(std::as_bytes(std::span(&head, 1)));
    writer.write(std::as_bytes(std::span(note.line.file).first(head.fileBytes)));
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
    readTraceFile(hostNotesOf(trace), false, [&](std::span<const std::byte> bytes, std::uint64_t) {
        pending.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        std::size_t done = 0;
        while (const std::size_t taken = takeNote(std::string_view(pending).substr(done), offset + done, take))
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
