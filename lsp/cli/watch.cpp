#include "cli/watch.h"

#include "adapters/report/text/dpugrind_report.h"
#include "adapters/report/text/text_report.h"
#include "base/error.h"
#include "base/growing_file.h"
#include "base/text.h"
#include "check/problems.h"
#include "check/trace_follower.h"
#include "cli/console.h"
#include "cli/problems.h"

#include <csignal>
#include <poll.h>
#include <unistd.h>
#include <utility>

namespace dpucheck::cli {
namespace {

namespace fs = std::filesystem;

constexpr int kWatchPauseMilliseconds = 50;

volatile std::sig_atomic_t watchEnded = 0;

void endWatchOnSignals() {
    for (const int number : {SIGINT, SIGTERM, SIGHUP})
        std::signal(number, [](int) { watchEnded = 1; });
}

using base::FileStamp;

std::optional<FileStamp> stampOf(const fs::path& file) {
    const std::optional<FileStamp> stamp = base::stampOf(file);
    if (stamp && !stamp->isRegular)
        throw base::Error(base::concat(file.string(), ": -w follows one regular file; name a trace, or leave out -w"));
    return stamp;
}

/// One run of the host. It has a Checker of its own, since the program may have been rebuilt for it.
class WatchedRun {
public:
    WatchedRun(const Arguments& arguments, const std::shared_ptr<const rules::Config>& config,
               const check::CheckOptions& options)
        : arguments_(arguments), config_(config), checker_(config, options),
          follower_(checker_, arguments.traces.front()) {}

    void printNews() {
        const std::stop_source stop;
        follower_.update(stop.get_token(), [&](std::uint64_t) {
            if (watchEnded != 0)
                stop.request_stop();
        });
        stopped_ = stop.stop_requested();
        rules::Report news = reportSoFar();
        news.conclude();
        std::erase_if(news.findings, [&](const rules::Finding& finding) {
            const bool isPlaced = finding.location.line != 0 || finding.stack.empty();
            return !findings_.emplace(finding.rule, finding.location, isPlaced ? 0 : finding.stack.front().address)
                        .second;
        });
        std::erase_if(news.problems, [&](const rules::Problem& problem) {
            return problem.kind == rules::Problem::Kind::Unfinished || !problems_.insert(problem).second;
        });
        printOutput(findingsText(news));
        printProblems(news.problems);
    }

    bool wasStopped() const { return stopped_; }

    rules::Report concluded() {
        rules::Report report = reportSoFar();
        if (stopped_)
            report.problems.push_back(
                problem::stoppedInTrace(arguments_.traces.front(), rules::Problem::Kind::Unfinished));
        checker_.conclude(report);
        return report;
    }

private:
    /// No suppression is called unused, since more of the trace may come.
    rules::Report reportSoFar() {
        rules::Report report = follower_.report();
        report.silencers.clear();
        return report;
    }

    std::string findingsText(const rules::Report& report) const {
        if (arguments_.format == Arguments::Format::Dpugrind)
            return adapters::dpugrindReport(report, *config_, arguments_.printTraceCount);
        return adapters::textReport(
            report,
            {.project = config_->folder, .colour = wantsColour(STDOUT_FILENO), .problems = false, .summary = false});
    }

    const Arguments& arguments_;
    std::shared_ptr<const rules::Config> config_;
    check::Checker checker_;
    check::TraceFollower follower_;
    std::set<std::tuple<std::string, rules::Location, std::uint32_t>> findings_; ///< Those printed.
    std::set<rules::Problem> problems_;
    bool stopped_ = false;
};

void tellWatcher(const std::string& file, const char* message) {
    const rules::Problem note{rules::Problem::Kind::Note, file, message};
    printProblems({&note, 1});
}

} // namespace

rules::Report watchTrace(const Arguments& arguments, const std::shared_ptr<const rules::Config>& config,
                         const check::CheckOptions& options) {
    if (arguments.traces.size() != 1 || arguments.traces.front() == "-")
        throw base::Error("-w follows one trace file; name it with -i FILE");
    if (arguments.format != Arguments::Format::Text && arguments.format != Arguments::Format::Dpugrind)
        throw base::Error("-w prints findings one by one; use it with --format text or dpugrind");
    const std::string& file = arguments.traces.front();
    endWatchOnSignals();
    if (!stampOf(file))
        tellWatcher(file, "waiting for it to appear");

    std::unique_ptr<WatchedRun> run;
    std::optional<FileStamp> replayed;
    base::GrowingFile stored(file); // At the end of what was replayed, even if that is compressed.
    for (std::optional<FileStamp> previous; watchEnded == 0; poll(nullptr, 0, kWatchPauseMilliseconds)) {
        const std::optional<FileStamp> now = stampOf(file);
        const bool isSettled = std::exchange(previous, now) == now;
        if (!now || (now == replayed && stored.continues()))
            continue;
        if (replayed && replayed->size != 0) {
            const bool isSameRun = now->identity == replayed->identity && stored.continues();
            // A new time at the old size is the same run recorded again, or else a write that is under way.
            if (isSameRun && now->size == replayed->size && !isSettled)
                continue;
            if (!isSameRun || now->size == replayed->size) {
                tellWatcher(file, "rewritten; starting afresh");
                run.reset();
            }
        }
        if (!run)
            run = std::make_unique<WatchedRun>(arguments, config, options);
        replayed = now;
        stored.moveTo(now->size);
        run->printNews();
    }
    if (!run)
        return {.problems = {problem::traceNeverAppeared(file)}};
    // The host may have written the end of its trace just before the signal.
    watchEnded = 0;
    if (const std::optional<FileStamp> last = stampOf(file);
        last && (last != replayed || !stored.continues()) && !run->wasStopped())
        run->printNews();
    return run->concluded();
}

} // namespace dpucheck::cli
