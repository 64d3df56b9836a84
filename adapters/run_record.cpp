#include "adapters/run_record.h"

#include "adapters/report/json_reader.h"
#include "adapters/report/json_report.h"
#include "base/error.h"
#include "base/file_state.h"
#include "base/text.h"

#include <nlohmann/json.hpp>

namespace dpucheck::adapters {

namespace {

namespace fs = std::filesystem;
using RecordJson = nlohmann::ordered_json;

constexpr int kRecordVersion = 2;
constexpr std::string_view kRecordFormat = "dpucheck-run";
constexpr std::size_t kMostRecordBytes = std::size_t{1} << 28;
constexpr std::array<std::string_view, 4> kRunStateNames = {"running", "complete", "failed", "cancelled"};

RecordJson jsonOfSeed(std::optional<std::uint64_t> seed) {
    return seed ? RecordJson(*seed) : RecordJson();
}

std::optional<std::uint64_t> seedIn(const RecordJson& json) {
    return json.at("seed").is_null() ? std::nullopt : std::optional(json.at("seed").get<std::uint64_t>());
}

RecordJson jsonOfFiles(const std::vector<RunRecord::File>& files) {
    RecordJson list = RecordJson::array();
    for (const RunRecord::File& file : files) {
        list.push_back({{"recorded", file.recorded}, {"name", file.name}, {"kept", file.kept}});
        if (!file.changedLines.empty())
            list.back()["changed_lines"] = file.changedLines;
    }
    return list;
}

std::vector<RunRecord::File> filesIn(const RecordJson& list) {
    std::vector<RunRecord::File> files;
    for (const RecordJson& file : list)
        files.push_back({file.at("recorded"), file.at("name"), file.at("kept"),
                         file.value("changed_lines", std::set<std::uint32_t>())});
    return files;
}

std::vector<RunRecord::HostFile> hostFilesIn(const RecordJson& list) {
    std::vector<RunRecord::HostFile> files;
    for (const RecordJson& file : list)
        files.push_back({file.at("kept"), file.at("bytes"), seedIn(file)});
    return files;
}

RecordJson jsonOfHostFiles(const std::vector<RunRecord::HostFile>& files) {
    RecordJson list = RecordJson::array();
    for (const RunRecord::HostFile& file : files)
        list.push_back({{"kept", file.kept}, {"bytes", file.bytes}, {"seed", jsonOfSeed(file.seed)}});
    return list;
}

RunRecord::Inputs inputsIn(const RecordJson& json) {
    return {json.at("project"), filesIn(json.at("programs")), filesIn(json.at("sources"))};
}

RecordJson jsonOfInputs(const RunRecord::Inputs& inputs) {
    return {{"project", inputs.project},
            {"programs", jsonOfFiles(inputs.programs)},
            {"sources", jsonOfFiles(inputs.sources)}};
}

RunRecord::Contents contentsIn(const RecordJson& json) {
    RunRecord::Contents contents{inputsIn(json)};
    for (const RecordJson& trace : json.at("traces")) {
        contents.traces.push_back({trace.at("file"), trace.at("bytes"), seedIn(trace), trace.at("host_fails")});
        if (trace.contains("host_bytes"))
            contents.traces.back().hostBytes = trace.at("host_bytes").get<std::uint64_t>();
    }
    contents.calls = hostFilesIn(json.value("calls", RecordJson::array()));
    contents.data = hostFilesIn(json.value("data", RecordJson::array()));
    contents.report = json.value("report", "");
    contents.reachedLimit = json.value("reached_limit", std::uint64_t{0});
    return contents;
}

RecordJson jsonOfContents(const RunRecord::Contents& contents) {
    RecordJson json = jsonOfInputs(contents);
    json["traces"] = RecordJson::array();
    for (const RunRecord::Trace& trace : contents.traces) {
        json["traces"].push_back({{"file", trace.file},
                                  {"bytes", trace.bytes},
                                  {"seed", jsonOfSeed(trace.seed)},
                                  {"host_fails", trace.hostFails}});
        if (trace.hostBytes)
            json["traces"].back()["host_bytes"] = *trace.hostBytes;
    }
    json.update({{"calls", jsonOfHostFiles(contents.calls)},
                 {"data", jsonOfHostFiles(contents.data)},
                 {"report", contents.report},
                 {"reached_limit", contents.reachedLimit}});
    return json;
}

RunRecord::Pending pendingIn(const RecordJson& json) {
    RunRecord::Pending pending;
    if (json.contains("pending"))
        pending = {inputsIn(json.at("pending")), {}, json.at("pending").at("files")};
    else if (json.contains("found")) // Such a record has the inputs of `found` in the place of the traces' own.
        pending = {inputsIn(json)};
    if (json.contains("found"))
        pending.found = readJsonReport(json.at("found"));
    return pending;
}

RunRecord recordFrom(const RecordJson& json) {
    if (json.at("version") != 1 && json.at("version") != kRecordVersion)
        throw base::Error(base::concat("it has version ", json.at("version").dump(), ", and this dpucheck reads up to ",
                                       kRecordVersion));
    const auto* const state = std::ranges::find(kRunStateNames, json.at("state").get<std::string>());
    if (state == kRunStateNames.end())
        throw base::Error("its `state` is unknown");
    const RecordJson& progress = json.at("progress");
    const std::string token = json.value("token", "0000000000000000");
    if (!isDigest(token))
        throw base::Error("its `token` is damaged");
    return {json.at("command"),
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
            contentsIn(json),
            json.at("earlier"),
            pendingIn(json),
            token};
}

} // namespace

RecordJson jsonOfProblems(const std::vector<rules::Problem>& problems) {
    RecordJson list = RecordJson::array();
    for (const rules::Problem& problem : problems) {
        list.push_back(jsonOfProblem(problem));
        if (!problem.inEditor.empty())
            list.back()["in_editor"] = problem.inEditor;
    }
    return list;
}

std::string textOf(const RunRecord& record) {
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
                       {"token", record.token},
                       {"earlier", record.holdsEarlierRun}};
    json.update(jsonOfContents(record.contents));
    const RunRecord::Pending& pending = record.pending;
    if (pending.found || !pending.programs.empty() || !pending.sources.empty() || !pending.files.empty()) {
        json["pending"] = jsonOfInputs(pending);
        json["pending"]["files"] = pending.files;
    }
    if (pending.found)
        json["found"] = jsonOfReport(*pending.found);
    return json.dump(2, ' ', true, RecordJson::error_handler_t::replace) + '\n';
}

std::optional<RunRecord> readRunRecord(const fs::path& folder) {
    std::error_code ignored;
    const std::optional<std::string> text = base::readFile(folder / kRunRecordName, kMostRecordBytes);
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

} // namespace dpucheck::adapters
