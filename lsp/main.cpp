#include "cli/arguments.h"
#include "cli/authoring.h"
#include "cli/console.h"
#include "cli/oneshot.h"
#include "cli/test_rules.h"
#include "server/server.h"

#include <csignal>

namespace dpucheck {
namespace {

Endpoint endpointOf(const Arguments& arguments) {
    if (arguments.pipe)
        return {.kind = Endpoint::Kind::Pipe, .pipe = *arguments.pipe};
    if (arguments.port)
        return {.kind = Endpoint::Kind::Socket, .port = *arguments.port};
    return {};
}

int run(const Arguments& arguments) {
    switch (arguments.command) {
    case Arguments::Command::Print: printOutput(arguments.text); return kPassed;
    case Arguments::Command::Serve: return serve(endpointOf(arguments));
    case Arguments::Command::Merge:
    case Arguments::Command::Oneshot: return runOneshot(arguments);
    case Arguments::Command::Init: return runInit();
    case Arguments::Command::ListRules: return runListRules(arguments);
    case Arguments::Command::Explain: return runExplain(arguments);
    case Arguments::Command::TestRules: return runTestRules(arguments);
    }
    return kUnchecked;
}

} // namespace
} // namespace dpucheck

int main(int count, char** words) {
    std::signal(SIGPIPE, SIG_IGN);    // A closed pipe is then an error with a message and an exit status.
    std::signal(SIGXFSZ, [](int) {}); // So is a file size limit. Unlike SIG_IGN, a handler is not passed on to a host.
    try {
        return dpucheck::run(dpucheck::parseArguments(count, words));
    } catch (const std::exception& error) {
        dpucheck::printError(error.what());
        return dpucheck::kUnchecked;
    }
}
