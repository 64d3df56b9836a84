#include "live/builtin/request.h"

#include <cstring>

namespace dpucheck::live {
namespace {

namespace wire = simulator::wire;

engine::HostCallEvent::Action actionOf(wire::Call call) {
    using enum engine::HostCallEvent::Action;
    switch (call) {
    case wire::kAllocate:
    case wire::kAllocateRanks: return Allocate;
    case wire::kFree: return Free;
    case wire::kLoad: return Load;
    case wire::kFindSymbol: return Symbol;
    case wire::kLaunch: return Launch;
    case wire::kAwait:
    case wire::kPoll: return Wait;
    case wire::kCopyTo:
    case wire::kBroadcast: return CopyTo;
    case wire::kCopyFrom: return CopyFrom;
    case wire::kReadLog: return Log;
    case wire::kCallBack: return Callback;
    case wire::kListSymbols:
    case wire::kNotice:
    case wire::kNoteWait:
    case wire::kLack:
    case wire::kRefuse: break;
    }
    return Other;
}

[[noreturn]] void refuseDamage() {
    throw base::Error("the host sent the simulator a damaged request; it may have overwritten its own memory");
}

std::string_view takeFront(std::string_view& bytes, std::size_t size) {
    if (size > bytes.size())
        refuseDamage();
    return std::exchange(bytes, bytes.substr(size)).substr(0, size);
}

Request::Buffer takeBuffer(std::string_view& bytes, adapters::HostLines& lines) {
    wire::Buffer head{};
    std::memcpy(&head, takeFront(bytes, sizeof head).data(), sizeof head);
    const std::string_view first = takeFront(bytes, head.callerBytes[0]),
                           second = takeFront(bytes, head.callerBytes[1]);
    const bool isInHeap = head.kind == wire::kHeapBuffer || head.kind == wire::kFreedBuffer;
    Request::Buffer buffer{{.kind = isInHeap ? engine::HostBuffer::Kind::Heap : engine::HostBuffer::Kind::Unknown,
                            .isFreed = head.kind == wire::kFreedBuffer,
                            .size = head.blockSize,
                            .offset = head.offset,
                            .allocation = isInHeap ? lines.stackOf(first) : nullptr},
                           head.dpu,
                           head.at};
    if (head.kind == wire::kStaticBuffer)
        static_cast<engine::HostBuffer&>(buffer) = lines.variableAt(first);
    const bool hasExtent = head.kind != wire::kStaticBuffer || buffer.kind != engine::HostBuffer::Kind::Unknown;
    buffer.length = hasExtent ? head.length : 0;
    buffer.release = second.empty() ? nullptr : lines.stackOf(second);
    return buffer;
}

} // namespace

Request::Request(const Channel& channel, adapters::HostLines& lines, std::string_view command) : wire::Request{} {
    constexpr std::uint32_t kMostBufferBytes = 1 << 23;
    channel.receive(std::as_writable_bytes(std::span(static_cast<wire::Request*>(this), 1)));
    if (call > wire::kRefuse || dpus > wire::kMostDpus || bufferBytes > kMostBufferBytes ||
        extents > wire::kMostExtents || std::max({nameBytes, callerBytes, functionBytes}) > wire::kMostTextBytes ||
        (call == wire::kLoad && size > wire::kMostProgramBytes))
        refuseDamage();
    ids.resize(dpus);
    const std::size_t idBytes = ids.size() * sizeof ids[0];
    const std::string whole = channel.receiveText(idBytes + functionBytes + nameBytes + callerBytes + bufferBytes);
    std::string_view rest = whole;
    takeFront(rest, idBytes).copy(reinterpret_cast<char*>(ids.data()), idBytes);
    function = takeFront(rest, functionBytes);
    name = takeFront(rest, nameBytes);
    stack = lines.stackOf(takeFront(rest, callerBytes), command);
    while (!rest.empty()) {
        Buffer buffer = takeBuffer(rest, lines);
        if (buffer.at > size || buffer.length > size - buffer.at)
            refuseDamage();
        if (call == wire::kNotice || buffer.excess() != 0)
            buffers.push_back(std::move(buffer));
    }
    static_assert(sizeof(engine::HostExtent) == sizeof(wire::Extent));
    places.resize(extents);
    channel.receive(std::as_writable_bytes(std::span(places)));
    if (call == wire::kLoad)
        executable = channel.receiveText(size);
}

engine::HostCallEvent Request::event() const {
    using Action = engine::HostCallEvent::Action;
    engine::HostCallEvent event;
    event.function = function;
    event.action = actionOf(static_cast<wire::Call>(call));
    event.dpus = dpus;
    event.ranks = ranks;
    event.isAsync = has(wire::kLater);
    const bool copies = event.action == Action::CopyTo || event.action == Action::CopyFrom;
    if (copies || event.action == Action::Symbol)
        event.symbol = name;
    event.offset = copies ? offset : 0;
    event.bytes = copies ? size : 0;
    return event;
}

engine::HostCallEvent::Refusal kindOfRefusal(wire::Status status) {
    using enum engine::HostCallEvent::Refusal;
    switch (status) {
    case wire::kCannotAllocate: return Allocation;
    case wire::kInvalidSet: return Set;
    case wire::kNoProgram:
    case wire::kDifferentPrograms:
    case wire::kBadExecutable:
    case wire::kTooManyTasklets: return Program;
    case wire::kUnknownSymbol: return Symbol;
    case wire::kBadWramAccess:
    case wire::kBadIramAccess:
    case wire::kBadMramAccess:
    case wire::kBadSymbolAccess: return Range;
    case wire::kParallelInMram:
    case wire::kMramBusy:
    case wire::kAlreadyRunning: return Busy;
    case wire::kNoLog: return NoLog;
    default: return Other;
    }
}

} // namespace dpucheck::live
