#include "adapters/trace/host_notes.h"

#include "adapters/trace/trace_file.h"
#include "base/error.h"
#include "base/text.h"

#include <cstring>
#include <map>

namespace dpucheck::adapters {
namespace {

/// Little-endian. The file of the host's call, the failure and the data follow.
struct NoteHead {
    std::uint8_t version, kind, isMram, unused;
    std::uint32_t line;
    std::uint64_t record, seed;
    std::uint32_t address, size;
    std::uint16_t fileBytes, failureBytes;
    std::uint32_t dataBytes;
};
static_assert(sizeof(NoteHead) == 40);

using KnownStacks = std::map<engine::HostLine, engine::SharedStack>;

engine::SharedStack stackAt(const engine::HostLine& line, KnownStacks& stacks) {
    engine::SharedStack& stack = stacks[line];
    if (!stack) {
        engine::HostStack one;
        if (line.line != 0)
            one.frames.push_back({line});
        stack = std::make_shared<const engine::HostStack>(std::move(one));
    }
    return stack;
}

/// Returns how many bytes it took, which is 0 if the note is not whole yet.
std::size_t takeNote(std::string_view bytes, std::uint64_t offset, KnownStacks& stacks,
                     const std::function<void(HostNote, StoredData)>& take) {
    NoteHead head{};
    if (bytes.size() < sizeof head)
        return 0;
    std::memcpy(&head, bytes.data(), sizeof head);
    const dpu::Span span = dpu::spanOf(head.isMram != 0 ? dpu::Space::Mram : dpu::Space::Wram, head.address, head.size);
    if (head.version != 1 || head.kind > static_cast<unsigned>(HostNote::Kind::HostFails) ||
        span.end > (head.isMram != 0 ? dpu::kMramBytes : dpu::kWramBytes) || head.dataBytes > head.size)
        throw base::Error("it is damaged");
    const std::size_t failure = sizeof head + head.fileBytes, data = failure + head.failureBytes;
    if (bytes.size() < data + head.dataBytes)
        return 0;
    take({static_cast<HostNote::Kind>(head.kind), head.record,
          stackAt({std::string(bytes.substr(sizeof head, head.fileBytes)), head.line}, stacks), span, head.seed,
          std::string(bytes.substr(failure, head.failureBytes))},
         {offset + data, head.dataBytes});
    return data + head.dataBytes;
}

} // namespace

std::filesystem::path hostNotesOf(const std::filesystem::path& trace) {
    return trace.native() + ".host";
}

void readHostNotes(const std::filesystem::path& trace, const std::function<void(HostNote, StoredData)>& take) try {
    if (std::error_code ignored; !std::filesystem::is_regular_file(hostNotesOf(trace), ignored))
        return;
    std::string pending;
    std::uint64_t offset = 0;
    KnownStacks stacks;
    readTraceFile(hostNotesOf(trace), [&](std::span<const std::byte> bytes, std::uint64_t) {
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
