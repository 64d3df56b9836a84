#pragma once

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

/// The user's host program.
HostCommand commandOfHost(std::vector<std::string> words);

/// The value of a variable in our environment, or "".
std::string environmentValue(const char* name);

} // namespace dpucheck::live
