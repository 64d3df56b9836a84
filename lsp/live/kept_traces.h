#pragma once

#include "adapters/trace/trace_writer.h"

#include <map>
#include <mutex>

namespace dpucheck::live {

/// The compressed copies of a run's traces. They have hidden names until `publish`, and without it they are removed.
class KeptTraces {
public:
    /// Makes the folder. Throws Error if it cannot be written.
    explicit KeptTraces(std::filesystem::path folder);
    ~KeptTraces();

    /// The writer of the trace with that name. Thread-safe.
    adapters::TraceWriter& writerOf(const std::string& name);
    /// Replaces the traces in the folder with these, if there are any. Throws Error.
    void publish();

private:
    std::filesystem::path draftOf(const std::string& name) const;

    std::filesystem::path folder_;
    std::mutex mutex_;
    std::map<std::string, adapters::TraceWriter> writers_; ///< By final name.
};

} // namespace dpucheck::live
