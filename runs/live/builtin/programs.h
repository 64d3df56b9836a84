#pragma once

#include "base/digest.h"
#include "check/check.h"
#include "simulator/host/image.h"

#include <deque>
#include <mutex>

namespace dpucheck::live {

/// An executable that a host has loaded.
struct LoadedProgram {
    std::uint32_t number = 0;
    std::string path; ///< Empty if it came from memory.
    simulator::Image image;
};

/// The executables of all runs of a host, each read once. The checker learns of them, so that one which was embedded
/// in the host, or is built again meanwhile, is still checked. Thread-safe.
class Programs {
public:
    explicit Programs(check::Checker& checker) : checker_(checker) {}

    /// Both throw simulator::Refusal.
    const LoadedProgram& add(const std::string& path, std::string bytes);
    const LoadedProgram& withNumber(std::uint64_t number);

private:
    check::Checker& checker_;
    std::mutex mutex_;
    std::deque<LoadedProgram> programs_;
    std::map<std::pair<std::string, base::Digest>, const LoadedProgram*> byContents_;
};

} // namespace dpucheck::live
