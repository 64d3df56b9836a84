#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace dpucheck::live {

struct HostCommand {
    std::string name; ///< What messages are about.
    std::vector<std::string> words;
    std::map<std::string, std::string> environment; ///< On top of ours.
    /// Our own host runs in place of `words[0]`. A source fills in `words[1]`, its libdpu; `words[2]` is the program.
    bool isLauncher = false;
};

/// The user's host program.
HostCommand commandOfHost(std::vector<std::string> words);

/// A host that launches `program` once.
HostCommand commandOfLaunch(const std::filesystem::path& program);

/// The value of a variable in our environment, or "".
std::string environmentValue(const char* name);

} // namespace dpucheck::live
