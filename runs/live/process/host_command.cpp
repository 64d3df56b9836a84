#include "live/process/host_command.h"

#include <cstdlib>

namespace dpucheck::live {

HostCommand commandOfHost(std::vector<std::string> words) {
    // As in `bash -lc 'make && ./host'`.
    const bool isScript =
        words.size() == 3 && words[0].ends_with("sh") && words[1].starts_with('-') && words[1].ends_with('c');
    HostCommand command{.name = words.at(isScript ? 2 : 0)};
    command.words = std::move(words);
    return command;
}

HostCommand commandOfLaunch(const std::filesystem::path& program) {
    return {
        .name = program, .words = {"dpucheck-launcher", "", std::filesystem::absolute(program)}, .isLauncher = true};
}

std::string environmentValue(const char* name) {
    const char* value = std::getenv(name);
    return value ? value : "";
}

} // namespace dpucheck::live
