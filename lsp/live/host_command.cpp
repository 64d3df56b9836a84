#include "live/host_command.h"

#include <cstdlib>

namespace dpucheck::live {

HostCommand commandOfHost(std::vector<std::string> words) {
    HostCommand command{.name = words.at(0)};
    command.words = std::move(words);
    return command;
}

std::string environmentValue(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

} // namespace dpucheck::live
