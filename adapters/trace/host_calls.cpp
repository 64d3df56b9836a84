#include "adapters/trace/host_calls.h"

#include "adapters/report/json_reader.h"
#include "adapters/report/json_report.h"
#include "adapters/trace/host_json.h"
#include "adapters/trace/trace_file.h"
#include "base/error.h"

#include <charconv>
#include <deque>
#include <utility>

namespace dpucheck::adapters {
namespace {

using engine::HostCallEvent;

/// Shows `visit` each key with its member, for writing and for reading.
void forEachKey(auto& call, const auto& visit) {
    visit("number", call.number);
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

void forEachKeyOfCost(auto& cost, const auto& visit) {
    visit("megahertz", cost.megahertz);
    visit("total", cost.total);
    visit("cycles", cost.cycles);
    visit("running", cost.running);
    visit("dma", cost.dma);
    visit("spinning", cost.spinning);
    visit("sleeping", cost.sleeping);
    visit("dmas", cost.dmas);
    visit("bytes", cost.bytes);
    visit("calls", cost.calls);
    visit("dpus", cost.dpus);
    visit("tasklets", cost.tasklets);
    visit("bound", cost.bound);
    visit("chance", cost.chance);
    visit("gain", cost.gain);
    visit("callee", cost.callee);
    visit("mean_cycles", cost.meanCycles);
}

constexpr std::array kKindsOfCost{engine::EventKind::Cost, engine::EventKind::LaunchTime, engine::EventKind::HostTime};

engine::CostEvent costIn(const HostJson& json) {
    engine::CostEvent cost(kKindsOfCost.at(json.at("cost").get<std::size_t>()));
    forEachKeyOfCost(cost, [&](const char* key, auto& member) { member = json.value(key, member); });
    if (cost.bound > engine::Bound::Locks || cost.chance > engine::CostEvent::Chance::ParallelCopies)
        throw base::Error("it is damaged, or a later dpucheck wrote it");
    return cost;
}

// A timeline has tens of thousands of numbers, which would take too long as values of JSON. Each is followed by a
// space.

void writeText(TraceWriter& file, std::string_view text) {
    file.write(std::as_bytes(std::span(text)));
}

void writeStretches(TraceWriter& file, const std::vector<rules::RunTime::Stretch>& stretches) {
    std::uint64_t before = 0;
    for (const auto& [begin, end, spent] : stretches) {
        std::array<char, 128> text;
        char* next = text.data();
        for (const std::uint64_t number : {begin - std::exchange(before, end), end - begin, spent.running, spent.dma,
                                           spent.spinning, spent.sleeping}) {
            next = std::to_chars(next, &text.back(), number).ptr;
            *next++ = ' ';
        }
        writeText(file, {text.data(), next});
    }
}

std::vector<rules::RunTime::Stretch> stretchesIn(std::string_view text) {
    const auto take = [&] {
        std::uint64_t number = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
        if (error != std::errc() || end == text.data() + text.size())
            throw base::Error("it is damaged");
        text.remove_prefix(end - text.data() + 1);
        return number;
    };
    std::vector<rules::RunTime::Stretch> stretches;
    while (!text.empty()) {
        const std::uint64_t begin = take() + (stretches.empty() ? 0 : stretches.back().end);
        stretches.push_back({begin, begin + take(), {take(), take(), take(), take()}});
    }
    return stretches;
}

rules::RunTime timeIn(const HostJson& json) {
    rules::RunTime time = readTime(json.at("time"));
    time.timelineDpu = json.at("timeline_dpu");
    for (const HostJson& track : json.at("timeline")) {
        time.timeline.push_back({track.at("name")});
        time.timeline.back().stretches = stretchesIn(track.at("stretches").get_ref<const std::string&>());
    }
    return time;
}

void writeLine(TraceWriter& file, const HostJson& json) {
    writeText(file, textOf(json) + '\n');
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

void HostCallWriter::write(TraceWriter& file, const rules::RunTime& time) {
    writeText(file, base::concat(R"({"time":)", textOf(jsonOfTime(time)), R"(,"timeline_dpu":)",
                                 textOf(HostJson(time.timelineDpu)), R"(,"timeline":[)"));
    for (const rules::RunTime::Track& track : time.timeline) {
        writeText(file, base::concat(&track == time.timeline.data() ? "" : ",", R"({"name":)",
                                     textOf(HostJson(track.name)), R"(,"stretches":")"));
        writeStretches(file, track.stretches);
        writeText(file, R"("})");
    }
    writeText(file, "]}\n");
}

void HostCallWriter::write(TraceWriter& file, const engine::HostStack& stack, const engine::Event& event) {
    const auto [known, isNew] = stacks_.try_emplace(stack, stacks_.size());
    if (isNew)
        writeLine(file, jsonOfStack(stack));
    HostJson json = {{"stack", known->second}};
    const auto put = [&]<typename Member>(const char* key, const Member& member) {
        if (member != Member())
            json[key] = member;
    };
    if (const auto* kind = std::ranges::find(kKindsOfCost, event.kind); kind != kKindsOfCost.end()) {
        json["cost"] = kind - kKindsOfCost.begin();
        forEachKeyOfCost(static_cast<const engine::CostEvent&>(event), put);
        return writeLine(file, json);
    }
    const auto& call = static_cast<const HostCallEvent&>(event);
    forEachKey(call, put);
    if (call.kind == engine::EventKind::HostBuffer) {
        const auto& mishap = static_cast<const engine::HostBufferEvent&>(call);
        json.update({{"state", mishap.state},
                     {"buffer", jsonOfBuffer(mishap.buffer)},
                     {"launch", mishap.launch ? jsonOfStack(*mishap.launch) : HostJson()}});
    }
    writeLine(file, json);
}

rules::RunTime readHostCalls(const std::filesystem::path& file,
                             const std::function<void(const engine::HostStack&, const engine::Event&)>& take) try {
    rules::RunTime time;
    constexpr std::size_t kLongestLine = 1 << 24;
    std::deque<engine::HostStack> stacks;
    std::string pending;
    readTraceFile(file, [&](std::span<const std::byte> bytes, std::uint64_t) {
        pending.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        std::size_t done = 0;
        for (std::size_t end = 0; (end = pending.find('\n', done)) != std::string::npos; done = end + 1) {
            if (!take && !std::string_view(pending).substr(done).starts_with(R"({"time")"))
                continue;
            const HostJson json = HostJson::parse(&pending[done], &pending[end], refuseDeepNesting);
            if (json.contains("time"))
                time = timeIn(json);
            else if (json.contains("frames"))
                stacks.push_back(*stackIn(json));
            else if (json.contains("cost"))
                take(stacks.at(json.at("stack").get<std::size_t>()), costIn(json));
            else
                take(stacks.at(json.at("stack").get<std::size_t>()), callIn(json));
        }
        return pending.erase(0, done).size() < kLongestLine;
    });
    if (!pending.empty())
        throw base::Error("it is cut short");
    return time;
} catch (const HostJson::exception&) {
    throw base::Error("it is damaged");
} catch (const std::out_of_range&) {
    throw base::Error("it is damaged");
}

} // namespace dpucheck::adapters
