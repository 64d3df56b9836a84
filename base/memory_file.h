#pragma once

#include "base/descriptor.h"
#include "base/write_file.h"

#include <sys/mman.h>

namespace dpucheck::base {

/// A file without a name, which this user's processes can open by `path` while it exists. Throws Error.
class MemoryFile {
public:
    explicit MemoryFile(const char* label) : file_(memfd_create(label, MFD_CLOEXEC), kFailure) {}
    MemoryFile(const char* label, std::string_view bytes) : MemoryFile(label) { append(bytes); }

    void append(std::string_view bytes) const {
        if (const std::error_code error = writeToDescriptor(file_.get(), bytes))
            throw Error(concat(kFailure, ": ", error.message()));
    }
    int descriptor() const { return file_.get(); }
    std::string path() const { return concat("/proc/", getpid(), "/fd/", file_.get()); }

private:
    static constexpr std::string_view kFailure = "cannot make a file in memory";

    OwnedDescriptor file_;
};

} // namespace dpucheck::base
