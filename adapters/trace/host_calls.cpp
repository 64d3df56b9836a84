#include "adapters/trace/host_calls.h"

#include "adapters/report/json_reader.h"
#include "adapters/trace/host_json.h"
#include "adapters/trace/trace_file.h"
#include "base/error.h"

#include <deque>

namespace dpucheck::adapters {
namespace {

using engine::HostCallEvent;

/// Shows `visit` each key with its member, for writing and for reading.
void forEachKey(auto& call, const auto& visit) {
    visit("action", call.action);
    visit("function", call.function);
    visit("dpus", call.dpus);
    visit("ranks", call.ranks);
    visit("async", call.isAsync);
    visit("launches", call.launches);
    visit("pending", call.isPending);
    visit("symbol", call.symbol);
    visit("offset", call.offset);
    visit("bytes", call.bytes);
    visit("refusal", call.refusal);
    visit("reason", call.reason);
    visit("suggestion", call.suggestion);
}

void writeLine(TraceWriter& file, const HostJson& json) {
    const std::string line = textOf(json) + '\n';
    file.write(std::as_bytes(std::span(line)));
}

/// It is of the kind `HostCall` unless the line has a buffer.
engine::HostBufferEvent callIn(const HostJson& json) {
    engine::HostBufferEvent call;
    forEachKey(call, [&](const char* key, auto& member) { member = json.value(key, member); });
    if (json.contains("buffer")) {
        call.state = json.at("state");
        call.buffer = bufferIn(json.at("buffer"));
        call.launch = stackIn(json.at("launch"));
    } else {
        call.kind = engine::EventKind::HostCall;
    }
    if (call.action > HostCallEvent::Action::Callback || call.refusal > HostCallEvent::Refusal::Other ||
        call.state > engine::HostBufferEvent::State::Unpushed)
        throw base::Error("it is damaged, or a later dpucheck wrote it");
    return call;
}

} // namespace

void HostCallWriter::write(TraceWriter& file, const engine::HostStack& stack, const HostCallEvent& call) {
    const auto [known, isNew] = stacks_.try_emplace(stack, stacks_.size());
    if (isNew)
        writeLine(file, jsonOfStack(stack));
    HostJson json = {{"stack", known->second}};
    forEachKey(call, [&]<typename Member>(const char* key, const Member& member) {
        if (member != Member())
            json[key] = member;
    });
    if (call.kind == engine::EventKind::HostBuffer) {
        const auto& mishap = static_cast<const engine::HostBufferEvent&>(call);
        json.update({{"state", mishap.state},
                     {"buffer", jsonOfBuffer(mishap.buffer)},
                     {"launch", mishap.launch ? jsonOfStack(*mishap.launch) : HostJson()}});
    }
    writeLine(file, json);
}

void readHostCalls(const std::filesystem::path& file,
                   const std::function<void(const engine::HostStack&, const HostCallEvent&)>& take) try {
    constexpr std::size_t kLongestLine = 1 << 24;
    std::deque<engine::HostStack> stacks;
    std::string pending;
    readTraceFile(file, false, [&](std::span<const std::byte> bytes, std::uint64_t) {
        pending.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        std::size_t done = 0;
        for (std::size_t end = 0; (end = pending.find('\n', done)) != std::string::npos; done = end + 1) {
            const HostJson json = HostJson::parse(&pending[done], &pending[end], refuseDeepNesting);
            if (json.contains("frames"))
                stacks.push_back(*stackIn(json));
            else
                take(stacks.at(json.at("stack").get<std::size_t>()), callIn(json));
        }
        return pending.erase(0, done).size() < kLongestLine;
    });
    if (!pending.empty())
        throw base::Error("it is cut short");
} catch (const HostJson::exception&) {
    throw base::Error("it is damaged");
} catch (const std::out_of_range&) {
    throw base::Error("it is damaged");
}

} // namespace dpucheck::adapters
