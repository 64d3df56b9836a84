#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace dpucheck::live {

struct HostCommand {
    std::string name; ///< What messages are about.
    std::vector<std::string> words;
    std::map<std::string, std::string> environment; ///< On top of ours.
    std::span<const unsigned char> image;           ///< If not empty, the executable to run in place of `words[0]`.
};

/// The user's host program, on the simulator.
HostCommand commandOfHost(std::vector<std::string> words);

/// A host that launches `program` once. Throws Error if that, or the SDK in $UPMEM_HOME, is missing.
HostCommand commandOfLaunch(const std::filesystem::path& program);

} // namespace dpucheck::live
