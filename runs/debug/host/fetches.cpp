#include "debug/host/fetches.h"

#include "adapters/script/record_stream.h"
#include "base/text.h"

#include <charconv>

namespace dpucheck::debug {
namespace {

/// Decimal, or hexadecimal after `0x`.
std::optional<std::uint32_t> takeNumber(std::string_view& text) {
    const bool isHex = text.starts_with("0x");
    std::uint32_t number = 0;
    const auto [end, error] =
        std::from_chars(text.data() + (isHex ? 2 : 0), text.data() + text.size(), number, isHex ? 16 : 10);
    text.remove_prefix(end - text.data());
    return error == std::errc() ? std::optional(number) : std::nullopt;
}

bool takeWord(std::string_view& text, std::string_view word) {
    const bool isThere = text.starts_with(word);
    text.remove_prefix(isThere ? word.size() : 0);
    return isThere;
}

} // namespace

Fetch Fetch::from(std::uint64_t address) const {
    return {dpu,
            call,
            record,
            {span.space, span.begin + static_cast<std::int64_t>(address - hostAddress), span.end},
            address};
}

std::optional<HostPlace> HostPlace::parse(const std::string& text) {
    const std::size_t colon = text.rfind(':');
    if (colon == 0 || colon == std::string::npos || text.find('?') != std::string::npos)
        return std::nullopt;
    std::string tail = text.substr(colon + 1);
    std::erase(tail, ' ');
    std::string_view rest = tail;
    const std::optional<std::uint32_t> line = takeNumber(rest);
    const bool isOfLoop = takeWord(rest, "@all");
    const std::optional<std::uint32_t> count = takeWord(rest, "+") ? takeNumber(rest) : 0;
    const std::optional<std::uint32_t> size = takeWord(rest, "*") ? takeNumber(rest) : 1;
    if (!line || !count || !size || !rest.empty())
        throw base::Error(base::concat('`', text, "` is not of the form FILE:LINE+BYTES, as in host.c:40+12279*4"));
    return HostPlace{text.substr(0, colon), *line, isOfLoop, std::uint64_t{*count} * *size};
}

Fetches::Fetches(const WholeRun& run, const std::stop_token& stop) : run_(run) {
    for (const WholeRun::Dpu& dpu : run.dpus()) {
        if (run.calls().empty() || !adapters::isScript(dpu.trace))
            continue;
        if (stop.stop_requested())
            throw base::Error("stopped");
        adapters::ScriptReader script(dpu.trace);
        for (std::uint64_t offset = script.start(); const std::optional entry = script.read(offset);) {
            const auto* note = std::get_if<adapters::script::Note>(&*entry);
            const WholeRun::Call* call = note ? run.callAtOrAfter(note->call) : nullptr;
            if (!call || call->number != note->call || note->kind != adapters::HostNote::Kind::CopyFrom)
                continue;
            dpu::Span part{note->span.space, note->span.begin, note->span.begin};
            for (const engine::HostExtent& extent : note->extents) {
                part.begin = part.end;
                part.end +=
                    static_cast<std::int64_t>(std::min<std::uint64_t>(extent.size, note->span.end - part.begin));
                if (extent.address != 0 && !part.empty())
                    all_.push_back({&dpu, call, note->record, part, extent.address});
            }
        }
    }
    std::ranges::stable_sort(all_, {}, &Fetch::call);
}

std::vector<const Fetch*> Fetches::lastOf(const HostPlace& place, bool isOfLoop) const {
    std::set<std::string> files;
    const std::string wanted = std::filesystem::path(place.file).lexically_normal();
    for (const std::string& file : run_.hostFiles())
        if (('/' + file).ends_with('/' + wanted) || file == wanted || run_.locate({file, 1}).file == wanted)
            files.insert(file);
    const auto isThere = [&](const Fetch& fetch) {
        return std::ranges::any_of(fetch.call->stack->frames, [&](const engine::HostLine& frame) {
            return frame.line == place.line && files.contains(frame.file);
        });
    };
    std::vector<const Fetch*> found;
    std::map<const WholeRun::Dpu*, const WholeRun::Call*> callOf;
    for (auto fetch = all_.rbegin(); fetch != all_.rend(); ++fetch) {
        if (!isThere(*fetch))
            continue;
        const bool goesOn = found.empty() || fetch->call == found.front()->call ||
                            (isOfLoop && fetch->call->launches == found.front()->call->launches);
        if (!goesOn || callOf.try_emplace(fetch->dpu, fetch->call).first->second != fetch->call)
            break;
        found.push_back(&*fetch);
    }
    return found;
}

Fetch Fetches::at(const HostPlace& place) const {
    const std::string name = base::concat(place.file, ':', place.line);
    if (run_.calls().empty())
        throw base::Error(
            "this run has not kept the host's calls; that takes the built-in simulator, and this release");
    const std::vector<const Fetch*> fetches = lastOf(place, place.isOfLoop);
    if (fetches.empty()) {
        constexpr std::size_t kMostNamed = 8;
        std::set<engine::HostLine> lines;
        for (auto fetch = all_.rbegin(); fetch != all_.rend() && lines.size() < kMostNamed; ++fetch)
            if (!fetch->call->stack->frames.empty())
                lines.insert(fetch->call->stack->line());
        std::string others;
        for (const engine::HostLine& line : lines)
            others += base::concat(others.empty() ? "it does so at " : ", ", run_.locate(line).file, ':', line.line);
        throw base::Error(base::concat("the host fetches nothing from a DPU at ", name, "; ",
                                       !others.empty() ? others
                                       : all_.empty()  ? "nor anywhere else"
                                                       : "build it with -g"));
    }
    std::uint64_t lowest = UINT64_MAX, end = 0;
    for (const Fetch* fetch : fetches) {
        lowest = std::min(lowest, fetch->hostAddress);
        end = std::max(end, fetch->hostAddress + (fetch->span.end - fetch->span.begin));
    }
    for (const Fetch* fetch : fetches)
        if (fetch->holds(lowest + place.offset))
            return fetch->from(lowest + place.offset);
    const bool isInLoop = lastOf(place, true).size() > fetches.size();
    throw base::Error(base::concat(
        "the last call at ", name, " did not write byte ", place.offset, "; it wrote ",
        place.offset < end - lowest ? "only some of " : "", "bytes 0 to ", end - lowest - 1,
        isInLoop ? base::concat(". For the whole loop over the DPUs, ask for ", name, "@all+", place.offset) : ""));
}

std::optional<Fetch> Fetches::latestTo(std::uint64_t address, const WholeRun::Call& before) const {
    const auto found = std::find_if(all_.rbegin(), all_.rend(), [&](const Fetch& fetch) {
        return fetch.call < &before && fetch.holds(address) && fetch.call->stack->command == before.stack->command;
    });
    return found == all_.rend() ? std::nullopt : std::optional(found->from(address));
}

} // namespace dpucheck::debug
