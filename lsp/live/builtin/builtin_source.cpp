#include "live/builtin/builtin_source.h"

#include "live/builtin/session.h"

#include <random>

namespace dpucheck::live {
namespace {

std::string freshSocketName() {
    std::random_device random;
    return base::concat("dpucheck-", base::hex(random(), 8), base::hex(random(), 8));
}

bool comesFromHost(int socket) {
    ucred peer{};
    socklen_t size = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && isOurDescendant(peer.pid);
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
    isLauncher_ = command.isLauncher;
    if (isLauncher_)
        command.words.at(1) = libraries_.libdpu();
    const std::string others = environmentValue("LD_AUDIT");
    command.environment["LD_AUDIT"] = libraries_.audit() + (others.empty() ? "" : ":" + others);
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
        } catch (const std::exception& failure) {
            simulation_.fail(base::messageOf(failure));
        }
    });
}

void BuiltinSource::serve(base::OwnedDescriptor socket) {
    sessions_.remove_if([](const Session& session) { return session.hasEnded.load(); });
    if (!comesFromHost(socket.get()))
        return;
    Session& session = sessions_.emplace_back(std::move(socket));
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

bool BuiltinSource::finish(const RunEnding& ending, RunTally& tally) {
    acceptor_.close();
    simulation_.windDown(ending.cause == RunEnding::Cause::TimedOut || context_.watch.hasStoppedOnError());
    context_.loop.runUntil([this] { return !simulation_.hasLaunches() || context_.loop.interruption() != 0; });
    halt();
    context_.loop.workers().wait();
    const std::size_t before = tally.traces;
    const bool whole = simulation_.addTo(tally, judgesFailure_ ? ending.hostFailure : "", !isLauncher_);
    if (tally.traces != before)
        tally.report.simulators.emplace(rules::kBuiltinSimulator);
    for (const std::string& function : libraries_.uncovered())
        tally.report.problems.push_back(rules::problem::uncoveredImport(hostName_, function, isForced_));
    return whole;
}

} // namespace dpucheck::live
