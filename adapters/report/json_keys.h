#pragma once

// The keys of a JSON report, in their order. The writer and the reader both go through them, as `json`:
//   need: always there;  take: always written, but an older report may lack it;
//   rare: left out while it is empty;  derived: only written.

#include "adapters/report/json_report.h"

#include <span>

namespace dpucheck::adapters {

template <typename Given, typename Wanted>
concept Is = std::same_as<std::remove_const_t<Given>, Wanted>;

inline std::span<const std::string_view> namesOf(rules::Silence /*any*/) {
    return rules::kSilenceNames;
}
inline std::span<const std::string_view> namesOf(rules::Problem::Kind /*any*/) {
    return rules::kProblemKindNames;
}
inline std::span<const std::string_view> namesOf(rules::Problem::Cause /*any*/) {
    return rules::kProblemCauseNames;
}

inline std::span<const std::string_view> namesOf(engine::Bound /*any*/) {
    return rules::kBoundNames;
}

void keysOf(auto& json, Is<rules::Location> auto& location) {
    json.need("file", location.file);
    json.need("line", location.line);
    json.take("column", location.column);
    json.take("end_line", location.endLine);
    json.take("end_column", location.endColumn);
}

void keysOf(auto& json, Is<rules::Finding::Frame> auto& frame) {
    json.need("function", frame.function);
    keysOf(json, frame.location);
    json.take("address", frame.address);
}

void keysOf(auto& json, Is<rules::Finding::Related> auto& related) {
    json.need("message", related.message);
    json.need("location", related.location);
    json.take("is_declaration", related.isDeclaration);
}

void keysOf(auto& json, Is<rules::Finding::Value> auto& value) {
    json.need("name", value.name);
    json.need("text", value.text);
}

void keysOf(auto& json, Is<rules::Finding::Moment> auto& moment) {
    json.need("location", moment.location);
    json.need("effects", moment.effects);
}

void keysOf(auto& json, Is<rules::Subject::Bytes> auto& bytes) {
    json.need("address", bytes.address);
    json.need("size", bytes.size);
}

void keysOf(auto& json, Is<rules::Subject::Dma> auto& dma) {
    json.need("wram", dma.wram);
    json.need("mram", dma.mram);
}

void keysOf(auto& json, Is<rules::Subject::Stack> auto& stack) {
    json.need("tasklet", stack.tasklet);
    json.need("base", stack.base);
    json.need("size", stack.size);
    json.need("pointer", stack.pointer);
}

void keysOf(auto& json, Is<rules::Subject> auto& subject) {
    json.need("object", subject.object);
    json.need("space", subject.space);
    json.need("address", subject.address);
    json.need("size", subject.size);
    json.need("offset", subject.offset);
    json.need("index", subject.index);
    json.need("write", subject.write);
    json.rare("unmapped", subject.unmapped);
    json.rare("part", subject.part);
    json.rare("source", subject.source);
    json.rare("dma", subject.dma);
    json.rare("stack", subject.stack);
}

void keysOf(auto& json, Is<rules::Occurrence> auto& first) {
    json.need("dpu", first.dpu);
    json.need("tasklet", first.tasklet);
    json.need("launch", first.launch);
    json.need("record", first.record);
    json.need("execute_index", first.executeIndex);
}

void keysOf(auto& json, Is<rules::Finding::Host> auto& host) {
    json.need("command", host.command);
    json.need("launch", host.launch);
    json.need("stack", host.stack);
}

void keysOf(auto& json, Is<rules::Finding> auto& finding) {
    json.need("rule", finding.rule);
    json.need("severity", finding.severity);
    json.need("message", finding.message);
    json.take("label", finding.label);
    json.take("help", finding.help);
    json.need("location", finding.location);
    json.take("expression", finding.expression);
    json.need("count", finding.count);
    json.need("tasklets", finding.tasklets);
    json.need("dpus", finding.dpus);
    json.need("stack", finding.stack);
    json.need("related", finding.related);
    json.take("values", finding.values);
    json.take("history", finding.history);
    json.take("subject", finding.subject);
    json.take("first", finding.first);
    json.take("min_count", finding.minCount);
    json.take("kept", finding.kept);
    json.take("fingerprint", finding.fingerprint);
    json.take("objects", finding.objects);
    json.take("silenced_by", finding.silence);
    json.rare("program", finding.program);
    json.rare("seed", finding.first.seed);
    json.rare("fails_under_seed", finding.failsUnder);
    json.rare("host", finding.host);
    json.rare("lead", finding.isLead);
    json.rare("advice", finding.isAdvice);
    json.rare("total", finding.isTotal);
}

void keysOf(auto& json, Is<rules::Problem> auto& problem) {
    json.need("kind", problem.kind);
    json.need("file", problem.file);
    json.need("message", problem.message);
    json.take("cause", problem.cause);
    json.rare("line", problem.lineInFile);
}

void keysOf(auto& json, Is<rules::Silencer> auto& silencer) {
    json.need("used", silencer.used);
    json.need("hint", silencer.hint);
}

void keysOf(auto& json, Is<ReportOrigin> auto& origin) {
    json.rare("path", origin.path);
    json.rare("in_repository", origin.inRepository);
}

void keysOfWork(auto& json, auto& work) {
    json.need("instructions", work.instructions);
    json.need("dmas", work.dmas);
    json.need("dma_bytes", work.dmaBytes);
    json.need("stack_peak", work.stackPeak);
}

void keysOf(auto& json, Is<rules::Profile::WramBudget> auto& wram) {
    json.need("size", wram.size);
    json.need("data", wram.data);
    json.need("stacks", wram.stacks);
    json.need("heap_peak", wram.heapPeak);
    json.derived("free", wram.free());
}

void keysOf(auto& json, Is<rules::Profile::OfMram> auto& range) {
    json.need("variable", range.variable);
    json.need("offset", range.offset);
    json.need("size", range.size);
    json.need("sent_at", range.sentAt);
    json.need("read_bytes", range.readBytes);
    json.need("written_bytes", range.writtenBytes);
    json.need("written_at", range.writtenAt);
    json.need("fetched_at", range.fetchedAt);
}

void keysOf(auto& json, Is<rules::RunTime::Launch> auto& launch) {
    json.need("cycles", launch.cycles);
    json.need("seconds", launch.seconds);
    json.need("dpus", launch.dpus);
    json.need("slowest_dpu", launch.slowestDpu);
    json.need("mean_cycles", launch.meanCycles);
    json.need("bound", launch.bound);
    json.need("location", launch.location);
}

// A map is a list whose items hold their own keys.

void keysOf(auto& json, Is<rules::Profile::FunctionName> auto& name, Is<rules::Profile::OfFunction> auto& function) {
    json.need("name", name.name);
    json.need("file", name.file);
    json.need("line", name.line);
    json.need("calls", function.calls);
    keysOfWork(json, function);
}

void keysOf(auto& json, Is<std::uint32_t> auto& id, Is<rules::Profile::OfTasklet> auto& tasklet) {
    json.need("id", id);
    json.need("stack_size", tasklet.stackSize);
    keysOfWork(json, tasklet);
}

void keysOf(auto& json, Is<std::string> auto& name, Is<rules::Profile::OfLock> auto& lock) {
    json.need("name", name);
    json.need("acquisitions", lock.acquisitions);
    json.need("spin_instructions", lock.spins);
}

void keysOf(auto& json, Is<std::string> auto& path, Is<rules::Profile::OfProgram> auto& program) {
    json.need("file", path);
    json.need("launches", program.launches);
    json.need("tasklets", program.tasklets);
    json.need("locks", program.locks);
    json.need("wram", program.wram);
    json.rare("mram_dpu", program.mramDpu);
    json.rare("mram", program.mram);
}

void keysOf(auto& json, Is<std::uint32_t> auto& line, Is<std::uint64_t> auto& count) {
    json.need("line", line);
    json.need("count", count);
}

void keysOf(auto& json, Is<std::pair<std::uint32_t, std::string>> auto& function, Is<std::uint64_t> auto& count) {
    json.need("name", function.second);
    keysOf(json, function.first, count);
}

void keysOf(auto& json, Is<std::string> auto& path, Is<rules::Profile::OfFile> auto& file) {
    json.need("file", path);
    json.need("functions", file.entries);
    json.need("lines", file.lines);
}

void keysOf(auto& json, Is<std::string> auto& dpu, Is<std::uint64_t> auto& cycles) {
    json.need("dpu", dpu);
    json.need("cycles", cycles);
}

void keysOf(auto& json, Is<rules::RunTime::Place> auto& place, Is<rules::RunTime::Cycles> auto& cycles) {
    json.rare("name", place.name);
    json.need("file", place.file);
    json.need("line", place.line);
    json.derived("cycles", cycles.total());
    json.need("running", cycles.running);
    json.need("dma", cycles.dma);
    json.need("spinning", cycles.spinning);
    json.need("sleeping", cycles.sleeping);
}

void keysOf(auto& json, Is<rules::RunTime::Place> auto& place, Is<rules::RunTime::Copies> auto& copies) {
    json.need("file", place.file);
    json.need("line", place.line);
    json.need("calls", copies.calls);
    json.need("bytes", copies.bytes);
    json.need("seconds", copies.seconds);
}

void keysOf(auto& json, Is<rules::RunTime> auto& time) {
    json.need("clock_mhz", time.megahertz);
    json.need("seconds", time.seconds);
    json.need("transfer_seconds", time.transferSeconds);
    json.need("cycles", time.cycles);
    json.need("launch_count", time.launchCount);
    json.need("launches", time.launches);
    json.need("dpus", time.dpus);
    json.need("functions", time.functions);
    json.need("lines", time.lines);
    json.need("transfers", time.transfers);
}

void keysOf(auto& json, Is<rules::Profile> auto& profile) {
    json.rare("time", profile.time);
    json.need("functions", profile.functions);
    json.need("programs", profile.programs);
    json.need("coverage", profile.files);
}

/// Without `version`, `summary`, `simulator` and `project`, which stand for no one member.
void keysOf(auto& json, Is<rules::Report> auto& report) {
    json.need("findings", report.findings);
    json.take("problems", report.problems);
    json.take("silenced", report.silenced);
    json.take("below_min_count", report.belowMinCount);
    json.take("suppressions", report.silencers);
    json.take("dpus", report.dpus);
}

/// Those after the summary.
void lastKeysOf(auto& json, Is<rules::Report> auto& report) {
    json.rare("stats", report.profile);
    json.rare("run_endings", report.runEndings);
}

} // namespace dpucheck::adapters
