#pragma once

#include "check/kept_run.h"

#include <map>

namespace dpucheck::server {

/// What a kept run was of, and when.
class BuildOfRun {
public:
    explicit BuildOfRun(const check::KeptRun& run);

    /// Whether this is a later run of another build of all that `older` ran.
    bool replaces(const BuildOfRun& older) const;
    /// Its executables, by their resolved paths.
    std::vector<std::filesystem::path> programs() const;
    /// Those that are there, and are not what ran.
    std::vector<std::filesystem::path> rebuilt() const;

private:
    /// By the resolved path, the names of the copies. A command may build one path several times.
    using Files = std::map<std::filesystem::path, std::set<std::string>>;

    std::filesystem::file_time_type time_ = std::filesystem::file_time_type::min();
    Files programs_, sources_;
};

} // namespace dpucheck::server
