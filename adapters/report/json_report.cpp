#include "adapters/report/json_report.h"

#include "adapters/report/phrases.h"

#include <nlohmann/json.hpp>

namespace dpucheck::adapters {
namespace {

using Json = nlohmann::ordered_json;

Json jsonOf(const std::optional<std::int64_t>& number) {
    return number ? Json(*number) : Json();
}

Json jsonOf(const rules::Location& location) {
    return {{"file", location.file},
            {"line", location.line},
            {"column", location.column},
            {"end_line", location.endLine},
            {"end_column", location.endColumn}};
}

Json jsonOf(const rules::Finding::Frame& frame) {
    Json json = {{"function", frame.function}};
    json.update(jsonOf(frame.location));
    json["address"] = frame.address;
    return json;
}

Json jsonOf(const rules::Finding::Related& related) {
    return {{"message", related.message},
            {"location", jsonOf(related.location)},
            {"is_declaration", related.isDeclaration}};
}

Json jsonOf(const rules::Finding::Value& value) {
    return {{"name", value.name}, {"text", value.text}};
}

Json jsonOf(const rules::Finding::Moment& moment) {
    return {{"location", jsonOf(moment.location)}, {"effects", moment.effects}};
}

Json jsonOf(const rules::Subject& subject) {
    Json json = {{"object", subject.object}, {"space", subject.space},           {"address", subject.address},
                 {"size", subject.size},     {"offset", jsonOf(subject.offset)}, {"index", jsonOf(subject.index)},
                 {"write", subject.write}};
    if (subject.unmapped)
        json["unmapped"] = true;
    if (const auto& part = subject.part)
        json["part"] = {{"address", part->address}, {"size", part->size}};
    if (const auto& source = subject.source)
        json["source"] = {{"address", source->address}, {"size", source->size}};
    if (const auto& dma = subject.dma)
        json["dma"] = {{"wram", dma->wram}, {"mram", dma->mram}};
    if (const auto& stack = subject.stack)
        json["stack"] = {
            {"tasklet", stack->tasklet}, {"base", stack->base}, {"size", stack->size}, {"pointer", stack->pointer}};
    return json;
}

Json jsonOf(const rules::Occurrence& first) {
    return {{"dpu", first.dpu},
            {"tasklet", first.tasklet},
            {"launch", first.launch},
            {"record", first.record},
            {"execute_index", first.executeIndex}};
}

Json jsonOf(const rules::Problem& problem) {
    Json json = {{"kind", rules::kProblemKindNames.at(static_cast<std::size_t>(problem.kind))},
                 {"file", problem.file},
                 {"message", problem.message},
                 {"cause", rules::kProblemCauseNames.at(static_cast<std::size_t>(problem.cause))}};
    if (problem.lineInFile != 0)
        json["line"] = problem.lineInFile;
    return json;
}

Json jsonOf(const rules::Finding& finding);

Json jsonOf(const rules::Silencer& silencer) {
    return {{"used", silencer.used}, {"hint", jsonOf(silencer.hint)}};
}

Json silencedCounts(const rules::Report& report) {
    Json json;
    for (const rules::Silence silence : {rules::Silence::Comment, rules::Silence::Config, rules::Silence::Baseline})
        json[rules::kSilenceNames.at(static_cast<std::size_t>(silence))] = report.countSilenced(silence);
    return json;
}

template <typename Item>
Json arrayOf(const std::vector<Item>& items) {
    Json array = Json::array();
    for (const Item& item : items)
        array.push_back(jsonOf(item));
    return array;
}

Json jsonOf(const rules::Finding& finding) {
    Json json = {{"rule", finding.rule},
                 {"severity", rules::nameOf(finding.severity)},
                 {"message", finding.message},
                 {"label", finding.label},
                 {"help", finding.help},
                 {"location", jsonOf(finding.location)},
                 {"expression", finding.expression},
                 {"count", finding.count},
                 {"tasklets", finding.tasklets},
                 {"dpus", finding.dpus},
                 {"stack", arrayOf(finding.stack)},
                 {"related", arrayOf(finding.related)},
                 {"values", arrayOf(finding.values)},
                 {"history", arrayOf(finding.history)},
                 {"subject", jsonOf(finding.subject)},
                 {"first", jsonOf(finding.first)},
                 {"min_count", finding.minCount},
                 {"kept", jsonOf(finding.kept)},
                 {"fingerprint", finding.fingerprint},
                 {"objects", finding.objects},
                 {"silenced_by", rules::kSilenceNames.at(static_cast<std::size_t>(finding.silence))}};
    if (!finding.program.empty())
        json["program"] = finding.program;
    if (finding.first.seed)
        json["seed"] = *finding.first.seed;
    if (finding.failsUnder)
        json["fails_under_seed"] = *finding.failsUnder;
    return json;
}

Json withWork(Json json, const rules::Profile::Work& work) {
    json.update({{"instructions", work.instructions},
                 {"dmas", work.dmas},
                 {"dma_bytes", work.dmaBytes},
                 {"stack_peak", work.stackPeak}});
    return json;
}

Json jsonOf(const std::string& path, const rules::Profile::OfProgram& program) {
    Json tasklets = Json::array(), locks = Json::array();
    for (const auto& [id, tasklet] : program.tasklets)
        tasklets.push_back(withWork({{"id", id}, {"stack_size", tasklet.stackSize}}, tasklet));
    for (const auto& [name, lock] : program.locks)
        locks.push_back({{"name", name}, {"acquisitions", lock.acquisitions}, {"spin_instructions", lock.spins}});
    const rules::Profile::WramBudget& wram = program.wram;
    return {{"file", path},
            {"launches", program.launches},
            {"tasklets", tasklets},
            {"locks", locks},
            {"wram",
             {{"size", wram.size},
              {"data", wram.data},
              {"stacks", wram.stacks},
              {"heap_peak", wram.heapPeak},
              {"free", wram.free()}}}};
}

Json jsonOf(const std::string& path, const rules::Profile::OfFile& file) {
    Json functions = Json::array(), lines = Json::array();
    for (const auto& [function, count] : file.entries)
        functions.push_back({{"name", function.second}, {"line", function.first}, {"count", count}});
    for (const auto& [line, count] : file.lines)
        lines.push_back({{"line", line}, {"count", count}});
    return {{"file", path}, {"functions", functions}, {"lines", lines}};
}

Json jsonOf(const rules::Profile& profile) {
    Json functions = Json::array(), programs = Json::array(), coverage = Json::array();
    for (const auto& [function, work] : profile.functions)
        functions.push_back(withWork(
            {{"name", function.name}, {"file", function.file}, {"line", function.line}, {"calls", work.calls}}, work));
    for (const auto& [path, program] : profile.programs)
        programs.push_back(jsonOf(path, program));
    for (const auto& [path, file] : profile.files)
        coverage.push_back(jsonOf(path, file));
    return {{"functions", functions}, {"programs", programs}, {"coverage", coverage}};
}

} // namespace

Json jsonOfProblem(const rules::Problem& problem) {
    return jsonOf(problem);
}

Json jsonOfReport(const rules::Report& report) {
    Json json = {{"version", kReportVersion},
                 {"findings", arrayOf(report.findings)},
                 {"problems", arrayOf(report.problems)},
                 {"silenced", arrayOf(report.silenced)},
                 {"below_min_count", arrayOf(report.belowMinCount)},
                 {"suppressions", arrayOf(report.silencers)},
                 {"dpus", report.dpus},
                 {"summary",
                  {{"traces", report.traces},
                   {"instructions", report.instructions},
                   {"complete", report.complete()},
                   {"silenced", silencedCounts(report)}}}};
    if (const std::vector<std::string> lacked = checksLackedBy(report); !lacked.empty())
        json["summary"]["not_checked"] = lacked;
    if (!report.simulators.empty())
        json["simulator"] = report.simulators.size() == 1 ? *report.simulators.begin() : "both";
    if (!report.profile.empty()) {
        const rules::Profile::LineShare lines = report.profile.lineShare();
        json["summary"]["lines"] = {{"run", lines.run}, {"total", lines.total}};
        json["stats"] = jsonOf(report.profile);
    }
    for (const rules::Problem& ending : report.runEndings)
        json["run_endings"].push_back(jsonOf(ending));
    return json;
}

std::string jsonReport(const rules::Report& report, const ReportOrigin& origin) {
    Json json = jsonOfReport(report);
    if (!origin.path.empty())
        json["project"]["path"] = origin.path;
    if (!origin.inRepository.empty())
        json["project"]["in_repository"] = origin.inRepository;
    // Escaping all but ASCII keeps control characters of every kind off a terminal.
    return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

} // namespace dpucheck::adapters
