#include "adapters/run_record.h"

#include "adapters/report/json_reader.h"
#include "adapters/report/json_report.h"
#include "adapters/source/fingerprint.h"
#include "adapters/trace/trace_file.h"
#include "adapters/trace/trace_writer.h"
#include "base/descriptor.h"
#include "base/file_state.h"

#include <nlohmann/json.hpp>

#include <fcntl.h>
#include <sys/file.h>

namespace dpucheck::adapters {

namespace {

namespace fs = std::filesystem;
using RecordJson = nlohmann::ordered_json;

constexpr int kRecordVersion = 1;
constexpr std::string_view kRecordFormat = "dpucheck-run";
constexpr std::size_t kMostKeptBytes = std::size_t{1} << 28;
constexpr std::array<std::string_view, 4> kRunStateNames = {"running", "complete", "failed", "cancelled"};

RecordJson jsonOfSeed(std::optional<std::uint64_t> seed) {
    return seed ? RecordJson(*seed) : RecordJson();
}

std::optional<std::uint64_t> seedIn(const RecordJson& json) {
    return json.at("seed").is_null() ? std::nullopt : std::optional(json.at("seed").get<std::uint64_t>());
}

RecordJson jsonOfFiles(const std::vector<RunRecord::File>& files) {
    RecordJson list = RecordJson::array();
    for (const RunRecord::File& file : files)
        list.push_back({{"recorded", file.recorded}, {"name", file.name}, {"kept", file.kept}});
    return list;
}

std::vector<RunRecord::File> filesIn(const RecordJson& list) {
    std::vector<RunRecord::File> files;
    for (const RecordJson& file : list)
        files.push_back({file.at("recorded"), file.at("name"), file.at("kept")});
    return files;
}

RecordJson jsonOfProblems(const std::vector<rules::Problem>& problems) {
    RecordJson list = RecordJson::array();
    for (const rules::Problem& problem : problems) {
        list.push_back(jsonOfProblem(problem));
        if (!problem.inEditor.empty())
            list.back()["in_editor"] = problem.inEditor;
    }
    return list;
}

RunRecord recordFrom(const RecordJson& json) {
    if (json.at("version") != kRecordVersion)
        throw base::Error(
            base::concat("it has version ", json.at("version").dump(), ", and this dpucheck reads ", kRecordVersion));
    const auto* const state = std::ranges::find(kRunStateNames, json.at("state").get<std::string>());
    if (state == kRunStateNames.end())
        throw base::Error("its `state` is unknown");
    const RecordJson& progress = json.at("progress");
    RunRecord record{
        json.at("command"),
        json.at("name"),
        json.at("simulator"),
        seedIn(json),
        json.at("schedules"),
        static_cast<RunRecord::State>(state - kRunStateNames.begin()),
        json.at("cause"),
        {seedIn(progress), progress.at("dpus"), progress.at("launch"), progress.at("instructions"),
         progress.at("findings")},
        readProblems(json.at("problems")),
        readProblems(json.at("excused")),
        {json.at("project"), {}, filesIn(json.at("programs")), filesIn(json.at("sources")), {}, json.at("earlier")}};
    for (const RecordJson& trace : json.at("traces"))
        record.contents.traces.push_back({trace.at("file"), trace.at("bytes"), seedIn(trace), trace.at("host_fails")});
    if (json.contains("found"))
        record.contents.found = readJsonReport(json.at("found"));
    return record;
}

} // namespace

std::string textOf(const RunRecord& record) {
    const RunRecord::Contents& contents = record.contents;
    RecordJson traces = RecordJson::array();
    for (const RunRecord::Trace& trace : contents.traces)
        traces.push_back({{"file", trace.file},
                          {"bytes", trace.bytes},
                          {"seed", jsonOfSeed(trace.seed)},
                          {"host_fails", trace.hostFails}});
    RecordJson json = {{"format", kRecordFormat},
                       {"version", kRecordVersion},
                       {"command", record.command},
                       {"name", record.name},
                       {"simulator", record.simulator},
                       {"seed", jsonOfSeed(record.seed)},
                       {"schedules", record.schedules},
                       {"state", kRunStateNames.at(static_cast<std::size_t>(record.state))},
                       {"cause", record.cause},
                       {"progress",
                        {{"seed", jsonOfSeed(record.progress.seed)},
                         {"dpus", record.progress.dpus},
                         {"launch", record.progress.launch},
                         {"instructions", record.progress.instructions},
                         {"findings", record.progress.findings}}},
                       {"problems", jsonOfProblems(record.problems)},
                       {"excused", jsonOfProblems(record.excused)},
                       {"earlier", contents.isOfEarlierRun},
                       {"project", contents.project},
                       {"programs", jsonOfFiles(contents.programs)},
                       {"sources", jsonOfFiles(contents.sources)},
                       {"traces", std::move(traces)}};
    if (contents.found)
        json["found"] = jsonOfReport(*contents.found);
    return json.dump(2, ' ', true, RecordJson::error_handler_t::replace) + '\n';
}

std::optional<RunRecord> readRunRecord(const fs::path& folder) {
    std::error_code ignored;
    const std::optional<std::string> text = base::readFile(folder / kRunRecordName, kMostKeptBytes);
    if (!text || text->substr(0, 256).find(kRecordFormat) == std::string::npos) {
        if (!fs::exists(folder / kRunRecordName, ignored) || !fs::exists(runLockIn(folder), ignored))
            return std::nullopt;
        throw base::Error(text ? "it is damaged" : "it cannot be read");
    }
    try {
        return recordFrom(RecordJson::parse(*text, refuseDeepNesting));
    } catch (const RecordJson::exception&) {
        throw base::Error("it is damaged");
    }
}

fs::path runLockIn(const fs::path& folder) {
    return folder / kRunFilesName / "lock";
}

bool isRunAlive(const fs::path& folder) {
    const int lock = open(runLockIn(folder).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (lock < 0)
        return false;
    const bool isHeld = flock(lock, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(lock);
    return isHeld;
}

std::string keptNameOf(std::string_view bytes) {
    return digestOf({bytes}) + ".zst";
}

std::string keepFile(const fs::path& folder, std::string_view bytes) {
    std::string name = keptNameOf(bytes);
    const fs::path file = folder / kRunFilesName / name, draft = file.native() + ".part";
    TraceWriter writer(draft, file);
    writer.write(std::as_bytes(std::span(bytes)));
    writer.flush();
    if (std::rename(draft.c_str(), file.c_str()) != 0)
        base::throwSystemError(file.string() + ": cannot be written");
    return name;
}

std::string readKeptFile(const fs::path& folder, const std::string& kept) try {
    const fs::path file = folder / kRunFilesName / fs::path(kept).filename();
    if (std::error_code ignored; !fs::is_regular_file(file, ignored))
        throw base::Error("it is missing");
    std::string bytes;
    readTraceFile(file, false, [&](std::span<const std::byte> more, std::uint64_t) {
        bytes.append(reinterpret_cast<const char*>(more.data()), more.size());
        return bytes.size() <= kMostKeptBytes;
    });
    if (keptNameOf(bytes) != kept)
        throw base::Error("it is damaged");
    return bytes;
} catch (const base::Error& error) {
    throw base::Error(base::concat(kRunFilesName, '/', kept, ": ", error.what()));
}

} // namespace dpucheck::adapters
