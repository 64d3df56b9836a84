#include "debug/host/whole_run.h"

#include "adapters/trace/host_calls.h"
#include "base/text.h"
#include "check/problems.h"
#include "check/trace_names.h"

namespace dpucheck::debug {

namespace fs = std::filesystem;

WholeRun::WholeRun(const check::TraceList& list, std::shared_ptr<const rules::Config> config,
                   check::CheckOptions options)
    : config_(std::move(config)), options_(std::move(options)), finder_(config_, options_) {
    std::vector<fs::path> traces;
    std::ranges::remove_copy_if(list.files, std::back_inserter(traces), check::isRecordName);
    if (traces.empty())
        throw base::Error(
            (list.problems.empty() ? problem::noTraceFound(options_.project->root()) : list.problems.front()).line());
    const fs::path chosen =
        std::ranges::min(traces, {}, [](const fs::path& trace) { return std::distance(trace.begin(), trace.end()); });
    othersNamed_ = traces.size() - 1;
    kept_ = finder_.runOf(chosen);
    if (const adapters::RunRecord::Trace* entry = kept_ ? kept_->entryOf(chosen) : nullptr) {
        seed_ = entry->seed;
        traces.clear();
        for (const adapters::RunRecord::Trace& trace : kept_->record().contents.traces)
            traces.push_back(kept_->folder() / trace.file);
        for (const adapters::RunRecord::HostFile& calls : kept_->record().contents.calls)
            if (calls.seed == seed_)
                readCalls(adapters::keptFileIn(kept_->folder(), calls.kept));
    } else {
        kept_.reset();
    }
    for (const fs::path& trace : traces) {
        first_ = trace == chosen ? dpus_.size() : first_;
        if (trace.parent_path() == chosen.parent_path())
            dpus_.push_back({check::dpuNameOf(trace), trace});
    }
}

void WholeRun::readCalls(const fs::path& file) try {
    if (std::error_code ignored; !is_regular_file(file, ignored))
        throw base::Error("it is missing");
    time_ = adapters::readHostCalls(file, [&](const engine::HostStack& stack, const engine::Event& event) {
        if (event.kind != engine::EventKind::HostCall)
            return;
        if (const auto& call = static_cast<const engine::HostCallEvent&>(event); call.number != 0)
            calls_.push_back({call.number, call.action, call.launches, &*functions_.insert(call.function).first,
                              &*stacks_.insert(stack).first});
    });
    // The file has them as they ended, and one that failed later has several lines.
    std::ranges::stable_sort(calls_, {}, &Call::number);
    calls_.erase(std::unique(calls_.begin(), calls_.end(),
                             [](const Call& one, const Call& other) { return one.number == other.number; }),
                 calls_.end());
    for (const engine::HostStack& stack : stacks_)
        for (const engine::HostLine& line : stack.frames)
            hostFiles_.insert(line.file);
} catch (const base::Error& error) {
    throw base::Error(problem::unusableRecord(options_.project->display(file), error.what()).line());
}

const WholeRun::Dpu& WholeRun::dpuNamed(std::string_view name) const {
    const auto found = std::ranges::find(dpus_, name, &Dpu::name);
    if (found == dpus_.end())
        throw base::Error(base::concat("the run has no DPU `", name, "`; it has ", dpus_.front().name,
                                       dpus_.size() > 1 ? " to " + dpus_.back().name : ""));
    return *found;
}

std::vector<WholeRun::Summary> WholeRun::summaries() const {
    check::NearestConfigs configs(config_, options_.usesNearestConfig);
    const std::optional<rules::Report> report = kept_ ? kept_->keptReport(finder_.sources(), configs) : std::nullopt;
    std::vector<Summary> summaries;
    for (const Dpu& dpu : dpus_) {
        Summary& summary = summaries.emplace_back();
        if (report)
            summary.findings = std::ranges::count_if(report->findings, [&](const rules::Finding& finding) {
                return !finding.isAdvice && finding.dpus.contains(dpu.name);
            });
        if (const auto cycles = time_.dpus.find(dpu.name); cycles != time_.dpus.end())
            summary.seconds = rules::secondsOf(cycles->second, time_.megahertz);
    }
    return summaries;
}

std::unique_ptr<Timeline> WholeRun::open(const Dpu& dpu, const std::stop_token& stop) const {
    const std::string name = check::traceDisplayName(*options_.project, dpu.trace);
    std::unique_ptr<Timeline> timeline;
    try {
        if (std::error_code ignored; !is_regular_file(dpu.trace, ignored))
            throw base::Error("only a regular file can be played backward");
        if (const auto now = kept_ ? check::KeptRun::in(kept_->folder()) : nullptr;
            kept_ && (!now || now->record().contents != kept_->record().contents))
            throw base::Error("the program has been run again since this run was opened; open the new one");
        timeline = std::make_unique<Timeline>(config_, options_, dpu.trace, stop);
    } catch (const base::Error& error) {
        throw base::Error(base::concat(name, ": ", error.what()));
    }
    const rules::Report& report = timeline->report();
    if (report.instructions != 0)
        return timeline;
    const auto cause = std::ranges::find_if(
        report.problems, [](const rules::Problem& one) { return one.kind != rules::Problem::Kind::Note; });
    throw base::Error((cause != report.problems.end() ? *cause : problem::nothingRan(name)).line());
}

const WholeRun::Call* WholeRun::callAtOrAfter(std::uint32_t number) const {
    const auto found = std::ranges::lower_bound(calls_, number, {}, &Call::number);
    return found == calls_.end() ? nullptr : &*found;
}

const WholeRun::Call* WholeRun::callBefore(std::uint32_t number) const {
    const auto found = std::ranges::lower_bound(calls_, number, {}, &Call::number);
    return found == calls_.begin() ? nullptr : &found[-1];
}

rules::Location WholeRun::locate(const engine::HostLine& line) const {
    return finder_.sources().locate(line, kept_ ? kept_->sources().get() : nullptr);
}

} // namespace dpucheck::debug
