#pragma once

#include <filesystem>
#include <set>

namespace dpucheck::server {

using Paths = std::set<std::filesystem::path>;

/// What has happened since the last update.
struct Changes {
    Paths touched;           ///< Files that were written or removed, and folders that were removed.
    Paths chosen;            ///< Traces that the user asked for.
    bool config = false;     ///< A config file may have changed.
    bool traces = false;     ///< The set of traces may have changed.
    bool sources = false;    ///< A C file has changed.
    bool newProgram = false; ///< A DPU executable has appeared.
    bool everything = false;
    bool clear = false; ///< Leave out today's traces until they are written again.

    /// Whether a resolved path was touched or chosen, or lies in a folder that was.
    bool affect(std::filesystem::path file) const {
        for (; file.has_relative_path(); file = file.parent_path())
            if (touched.contains(file) || chosen.contains(file))
                return true;
        return false;
    }
};

/// The files that a result depends on, by their resolved paths.
struct Inputs {
    Paths projects;
    Paths configs;
    Paths traces; ///< And the records of their runs.
    Paths traceFolders;
    Paths executables;
    Paths recordsUnderWay; ///< Nothing is written when such a run dies.
};

} // namespace dpucheck::server
