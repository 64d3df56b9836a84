#pragma once

#include "base/memory_file.h"
#include "simulator/libdpu/wire.h"

#include <set>
#include <vector>

namespace dpucheck::live {

/// Our libdpu, and the library that puts it in the vendor's place, set up for one run. They are files in memory, which
/// hosts open through /proc.
class Libraries {
public:
    /// `socket` is the abstract name to connect to. Throws Error.
    Libraries(std::string_view socket, bool isForced);

    std::string libdpu() const { return libdpu_.path(); }
    std::string audit() const { return audit_.path(); }
    /// For each process that imports what our library lacks, one such function.
    std::set<std::string> uncovered() const;
    /// Those that have called the library.
    std::vector<simulator::wire::Process> processes() const;

private:
    base::MemoryFile libdpu_{"libdpu.so"}, audit_{"dpucheck-audit.so"}, uncovered_{"uncovered"}, board_{"board"};
};

} // namespace dpucheck::live
