#include "base/error.h"
#include "cli/arguments.h"
#include "cli/authoring/authoring.h"
#include "cli/authoring/test_rules.h"
#include "cli/console.h"
#include "cli/export_command.h"
#include "cli/oneshot.h"
#include "dap/adapter.h"
#include "server/server.h"

#include <csignal>

namespace dpucheck {
namespace {

framing::Endpoint endpointOf(const cli::Arguments& arguments) {
    if (arguments.pipe)
        return {.kind = framing::Endpoint::Kind::Pipe, .pipe = *arguments.pipe};
    if (arguments.port)
        return {.kind = framing::Endpoint::Kind::Socket, .port = *arguments.port};
    return {};
}

int run(const cli::Arguments& arguments) {
    switch (arguments.command) {
    case cli::Arguments::Command::Print: cli::printOutput(arguments.text); return cli::kPassed;
    case cli::Arguments::Command::Serve: return server::serve(endpointOf(arguments));
    case cli::Arguments::Command::Debug: dap::serve(endpointOf(arguments)); return cli::kPassed;
    case cli::Arguments::Command::Merge:
    case cli::Arguments::Command::Oneshot: return cli::runOneshot(arguments);
    case cli::Arguments::Command::Export: return cli::runExport(arguments);
    case cli::Arguments::Command::Init: return cli::runInit();
    case cli::Arguments::Command::ListRules: return cli::runListRules(arguments);
    case cli::Arguments::Command::Explain: return cli::runExplain(arguments);
    case cli::Arguments::Command::TestRules: return cli::runTestRules(arguments);
    }
    return cli::kUnchecked;
}

} // namespace
} // namespace dpucheck

int main(int count, char** words) {
    std::signal(SIGPIPE, SIG_IGN);    // A closed pipe is then an error with a message and an exit status.
    std::signal(SIGXFSZ, [](int) {}); // So is a file size limit. Unlike SIG_IGN, a handler is not passed on to a host.
    try {
        return dpucheck::run(dpucheck::cli::parseArguments(count, words));
    } catch (const std::exception& error) {
        dpucheck::cli::printError(dpucheck::base::messageOf(error));
        return dpucheck::cli::kUnchecked;
    }
}
