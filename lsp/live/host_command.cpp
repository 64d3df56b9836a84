#include "live/host_command.h"

#include "base/descriptor.h"

#include <cstdlib>

namespace dpucheck::live {

HostCommand commandOfHost(std::vector<std::string> words) {
    HostCommand command{.name = words.at(0)};
    command.words = std::move(words);
    return command;
}

HostCommand commandOfLaunch(const std::filesystem::path& program) {
    if (access(program.c_str(), R_OK) != 0)
        base::throwSystemError(base::concat(program.string(), ": cannot read the program to launch"));
    return {
        .name = program, .words = {"dpucheck-launcher", "", std::filesystem::absolute(program)}, .isLauncher = true};
}

std::string environmentValue(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

} // namespace dpucheck::live
