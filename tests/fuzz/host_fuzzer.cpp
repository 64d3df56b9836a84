// Input: all that a host sends on one connection. The simulator answers, and the checker checks what it runs.

#include "live/builtin/session.h"

#include <future>
#include <sys/socket.h>

using namespace dpucheck;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const auto config = rules::loadConfig(std::nullopt, TEST_DATA).config;
    static const auto project = std::make_shared<adapters::ProjectFiles>(TEST_DATA "/formats");
    static live::RunLoop loop(1);
    static live::HostSupervisor supervisor(loop);

    // Neither end blocks, so a reply that does not fit ends the connection.
    std::array<int, 2> ends{};
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends.data());
    const base::OwnedDescriptor host(ends[0], "no socket");
    const live::Channel channel({ends[1], "no socket"});
    send(host.get(), data, size, 0);

    check::Checker checker(config, {.project = project, .maxInstructions = 2000});
    live::Programs programs(checker);
    live::RunWatch watch(false, false);
    live::Simulation simulation({loop, supervisor, checker, nullptr, watch}, programs, {});
    std::future<void> served = std::async(std::launch::async, [&] { live::serveHost(channel, simulation); });
    // A launch that ends the run never returns, so the host is ended, as the supervisor would end a real one.
    if (served.wait_for(std::chrono::milliseconds(30)) != std::future_status::ready)
        shutdown(host.get(), SHUT_RDWR);
    served.get();
    simulation.windDown(true);
    loop.workers().wait();
    loop.context().poll();
    live::RunTally tally;
    simulation.addTo(tally, "");
    return 0;
}
