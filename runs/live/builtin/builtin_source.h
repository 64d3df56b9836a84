#pragma once

#include "live/builtin/libraries.h"
#include "live/builtin/simulation.h"

#include <asio/local/stream_protocol.hpp>
#include <list>

namespace dpucheck::live {

/// Our own simulator, which hosts reach through our libdpu. Each connection has a thread, which carries out copies
/// itself and leaves loads and launches to the workers.
class BuiltinSource final : public RecordSource {
public:
    /// Unless it `isForced`, a process that needs more than our library has is left to the vendor's. Throws Error.
    BuiltinSource(const SourceContext& context, Programs& programs, const ScheduleOfRun& schedule, bool isForced);

    void connect(HostCommand& command) override;
    bool finish(RunEnding& ending, RunTally& tally) override;
    void halt() override;

private:
    struct Session {
        explicit Session(base::OwnedDescriptor socket) : channel(std::move(socket)) {}

        Channel channel;
        std::atomic<bool> hasEnded = false;
        std::jthread thread;
    };

    void acceptNext();
    void serve(base::OwnedDescriptor socket);
    void noteFates(RunEnding& ending, RunTally& tally) const;

    SourceContext context_;
    bool isForced_;
    bool judgesFailure_;
    std::string hostName_;
    std::string socketName_;
    Libraries libraries_;
    asio::local::stream_protocol::acceptor acceptor_;
    Simulation simulation_;
    std::list<Session> sessions_;
};

} // namespace dpucheck::live
