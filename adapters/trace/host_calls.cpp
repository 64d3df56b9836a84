#include "adapters/trace/host_calls.h"

#include "adapters/report/json_reader.h"
#include "adapters/trace/trace_file.h"
#include "base/error.h"

#include <deque>

namespace dpucheck::adapters {
namespace {

using CallJson = nlohmann::ordered_json;
using engine::HostCallEvent;

/// Shows `visit` each key with its member, for writing and for reading.
void forEachKey(auto& call, const auto& visit) {
    visit("action", call.action);
    visit("dpus", call.dpus);
    visit("symbol", call.symbol);
    visit("offset", call.offset);
    visit("bytes", call.bytes);
    visit("refusal", call.refusal);
    visit("reason", call.reason);
    visit("suggestion", call.suggestion);
}

void writeLine(TraceWriter& file, const CallJson& json) {
    const std::string line = json.dump(-1, ' ', false, CallJson::error_handler_t::replace) + '\n';
    file.write(std::as_bytes(std::span(line)));
}

engine::HostStack stackIn(const CallJson& json) {
    engine::HostStack stack{json.at("program")};
    for (const CallJson& frame : json.at("frames"))
        stack.frames.push_back({{frame.at(0), frame.at(1)}, frame.at(2)});
    return stack;
}

HostCallEvent callIn(const CallJson& json) {
    HostCallEvent call;
    forEachKey(call, [&](const char* key, auto& member) { member = json.value(key, member); });
    if (call.action > HostCallEvent::Action::Log || call.refusal > HostCallEvent::Refusal::Other)
        throw base::Error("it is damaged, or a later dpucheck wrote it");
    return call;
}

} // namespace

void HostCallWriter::write(TraceWriter& file, const engine::HostStack& stack, const HostCallEvent& call) {
    const auto [known, isNew] = stacks_.try_emplace(stack, stacks_.size());
    if (isNew) {
        CallJson frames = CallJson::array();
        for (const engine::HostStack::Frame& frame : stack.frames)
            frames.push_back({frame.file, frame.line, frame.function});
        writeLine(file, {{"program", stack.program}, {"frames", frames}});
    }
    CallJson json = {{"stack", known->second}};
    forEachKey(call, [&]<typename Member>(const char* key, const Member& member) {
        if (member != Member())
            json[key] = member;
    });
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
            const CallJson json = CallJson::parse(&pending[done], &pending[end], refuseDeepNesting);
            if (json.contains("frames"))
                stacks.push_back(stackIn(json));
            else
                take(stacks.at(json.at("stack").get<std::size_t>()), callIn(json));
        }
        return pending.erase(0, done).size() < kLongestLine;
    });
    if (!pending.empty())
        throw base::Error("it is cut short");
} catch (const CallJson::exception&) {
    throw base::Error("it is damaged");
} catch (const std::out_of_range&) {
    throw base::Error("it is damaged");
}

} // namespace dpucheck::adapters
