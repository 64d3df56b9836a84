#include "live/builtin/passing.h"

namespace dpucheck::live {
namespace {

namespace wire = simulator::wire;

void send(const AllowedCopy& copy, std::size_t index, const simulator::Parcel& parcel, const CallOnDpu& call) {
    const dpu::Span& span = parcel.span;
    const std::size_t dpu = copy.request.has(wire::kSameBytes) ? 0 : index;
    for (const Request::Buffer& buffer : copy.request.buffers) {
        if (buffer.dpu != dpu)
            continue;
        const auto end = static_cast<std::int64_t>(span.begin + buffer.at + buffer.length);
        copy.dpus[index]->noteStray(
            {{span.space, end - static_cast<std::int64_t>(buffer.excess()), end}, buffer, copy.request.stack});
    }
    copy.dpus[index]->write(parcel, call);
}

void copyIram(const AllowedCopy& copy, const dpu::Span& span) {
    const bool toDpu = copy.request.call != wire::kCopyFrom;
    std::vector<std::byte> bytes(copy.request.size);
    for (std::size_t index = 0; index < copy.dpus.size(); ++index) {
        if (toDpu && (index == 0 || copy.request.call == wire::kCopyTo))
            copy.channel.receive(bytes);
        copy.dpus[index]->copyIram(span.begin / dpu::kSlotBytes, bytes, toDpu);
        if (!toDpu)
            copy.channel.send(bytes);
    }
}

void copyData(const AllowedCopy& copy, const dpu::Span& span) {
    constexpr std::size_t kBytesAtOnce = 1 << 17;
    CallOnDpu call{copy.request.stack, copy.number};
    std::optional<simulator::Parcel> parcel;
    std::string fetched;
    const auto flush = [&] {
        copy.channel.send(std::as_bytes(std::span(fetched)));
        fetched.clear();
    };
    const auto take = [&](std::span<const std::byte> part) {
        if (fetched.append(base::textOfBytes(part)).size() >= kBytesAtOnce)
            flush();
    };
    auto extent = copy.request.places.begin();
    for (std::size_t index = 0; index < copy.dpus.size(); ++index) {
        const bool hasOwnBytes = index == 0 || copy.request.call != wire::kBroadcast;
        if (hasOwnBytes)
            call.extents.clear();
        for (std::uint64_t size = 0; hasOwnBytes && size < copy.request.size && extent != copy.request.places.end();
             ++extent)
            size += call.extents.emplace_back(*extent).size;
        if (copy.request.call == wire::kCopyFrom) {
            copy.dpus[index]->read(span, take, call);
            continue;
        }
        if (hasOwnBytes)
            parcel.emplace(span, std::bind_front(&Channel::receive, &copy.channel), &copy.pages);
        send(copy, index, parcel.value(), call);
    }
    flush();
}

} // namespace

void passBytes(const AllowedCopy& copy, const dpu::Span& span) {
    span.space == dpu::Space::Iram ? copyIram(copy, span) : copyData(copy, span);
}

} // namespace dpucheck::live
