#include "live/builtin/builtin_source.h"

#include "live/builtin/session.h"
#include "live/problems.h"

#include <cstring>
#include <random>

namespace dpucheck::live {
namespace {

constexpr std::size_t kLongestProcessName = 15;

std::string freshSocketName() {
    std::random_device random;
    return base::concat("dpucheck-", base::hex(random(), 8), base::hex(random(), 8));
}

} // namespace

BuiltinSource::BuiltinSource(const SourceContext& context, Programs& programs, const ScheduleOfRun& schedule,
                             bool isForced)
    : context_(context), isForced_(isForced), judgesFailure_(schedule.judgesFailure), socketName_(freshSocketName()),
      libraries_(socketName_, isForced), acceptor_(context.loop.context()), simulation_(context, programs, schedule) {
    const int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    std::error_code error(errno, std::generic_category());
    if (listener < 0 || acceptor_.assign({}, listener, error) || acceptor_.bind({'\0' + socketName_}, error) ||
        acceptor_.listen(asio::socket_base::max_listen_connections, error))
        throw base::Error(base::concat("cannot open the simulator's socket: ", error.message()));
}

void BuiltinSource::connect(HostCommand& command) {
    hostName_ = command.name;
    if (command.isLauncher)
        command.words.at(1) = libraries_.libdpu();
    const std::string others = environmentValue("LD_AUDIT");
    command.environment["LD_AUDIT"] = libraries_.audit() + (others.empty() ? "" : ":" + others);
    // With any auditing library, glibc's last clean-up for Valgrind frees what it has not allocated.
    command.environment["VALGRIND_OPTS"] = "--run-libc-freeres=no " + environmentValue("VALGRIND_OPTS");
    acceptNext();
}

void BuiltinSource::acceptNext() {
    acceptor_.async_wait(asio::socket_base::wait_read, [this](std::error_code error) {
        if (error || !acceptor_.is_open())
            return;
        try {
            for (int socket = 0; (socket = accept4(acceptor_.native_handle(), nullptr, nullptr, SOCK_CLOEXEC)) >= 0 ||
                                 (errno != EAGAIN && errno != ECONNABORTED && errno != EINTR);)
                serve({socket, "cannot take a connection of the host's (see `ulimit -n`)"});
            acceptNext();
        } catch (const std::exception&) {
            simulation_.fail();
        }
    });
}

void BuiltinSource::serve(base::OwnedDescriptor socket) {
    sessions_.remove_if([](const Session& session) { return session.hasEnded.load(); });
    Session& session = sessions_.emplace_back(std::move(socket));
    if (!isOurDescendant(session.channel.peer()))
        return sessions_.pop_back();
    session.thread = std::jthread([this, &session] {
        serveHost(session.channel, simulation_);
        session.hasEnded = true;
    });
}

void BuiltinSource::halt() {
    simulation_.windDown(true);
    for (const Session& session : sessions_)
        session.channel.shut();
    sessions_.clear();
}

/// The command's status says nothing of a host in a pipeline, and little of one under `make`.
void BuiltinSource::noteFates(RunEnding& ending, RunTally& tally) const {
    for (const simulator::wire::Process& process : libraries_.processes()) {
        tally.hadHost = true;
        if (ending.cause != RunEnding::Cause::HostEnded)
            continue;
        const std::string name(process.name, strnlen(process.name, sizeof process.name));
        if (ending.leftPrograms.contains(name.substr(0, kLongestProcessName)))
            continue; // We have ended it.
        const bool hasVanished = process.marksExit != 0 && process.hasExited == 0 && process.allocations > 0;
        if (process.pid != ending.pid && (process.signal != 0 || hasVanished)) {
            ending.hostFailure = base::concat(
                '`', name, "` ", process.signal != 0 ? deathBy(process.signal) : "was killed while it held DPUs");
            ending.hostCrashed = true;
        } else if (process.queuedJobs > 0 && !ending.hostCrashed) {
            tally.report.problems.push_back(problem::callsLeftQueued(hostName_, name, process.queuedJobs));
        }
    }
}

bool BuiltinSource::finish(RunEnding& ending, RunTally& tally) {
    acceptor_.close();
    simulation_.windDown(ending.cause == RunEnding::Cause::TimedOut || context_.watch.hasStoppedOnError());
    context_.loop.runUntil([this] { return !simulation_.hasLaunches() || context_.loop.interruption() != 0; });
    halt();
    context_.loop.workers().wait();
    noteFates(ending, tally);
    const std::size_t before = tally.traces;
    const bool whole =
        simulation_.addTo(tally, judgesFailure_ ? ending.hostFailure : "",
                          ending.cause == RunEnding::Cause::TimedOut || ending.cause == RunEnding::Cause::Interrupted);
    if (tally.traces != before)
        tally.report.simulators.emplace(rules::kBuiltinSimulator);
    const std::set<std::string> called = simulation_.host().lackedFunctions();
    for (const std::string& function : called)
        tally.report.problems.push_back(problem::uncoveredImport(hostName_, function, true));
    for (const std::string& function : libraries_.uncovered())
        if (!called.contains(function))
            tally.report.problems.push_back(problem::uncoveredImport(hostName_, function, isForced_));
    return whole;
}

} // namespace dpucheck::live
