#pragma once

// A script is what a kept run has in the place of one DPU's records: what the host did to it, and the course of each
// launch. The simulator makes the records from that.
//
// The file has the mark, where its data is, and then entries: each its kind, its size and its fields.

#include "adapters/script/sent_data.h"
#include "adapters/trace/host_notes.h"
#include "adapters/trace/seekable_trace.h"
#include "simulator/dpu/course.h"

#include <map>
#include <variant>

namespace dpucheck::adapters {

/// As long as a record, and no record.
constexpr std::string_view kScriptMark = "dpuscript 1";

namespace script {

/// The DPU is as new.
struct Allocation {
    dpu::Chip chip;
};
/// A copy or a launch is carried out with its note. The data of a load waits for the Program.
struct Note : HostNote {
    StoredPieces data;
};
struct Program {
    std::string path;
    StoredPieces words;
};
struct IramWrite {
    dpu::Pc slot = 0;
    std::uint64_t word = 0;
};
struct Stretch {
    simulator::Course course;
    std::uint64_t checksum = 0; ///< As `checksumOfRecords` gives it.
};

using Entry = std::variant<Allocation, Note, Program, IramWrite, Stretch>;

} // namespace script

/// Throws Error.
class ScriptWriter {
public:
    /// `data` names the run's SentData in `run-files`, which is beside the script or else one folder up.
    ScriptWriter(TraceWriter& file, std::string_view data, bool isOneUp);

    void write(const script::Entry& entry);

private:
    void write(std::uint32_t kind, std::string_view body);

    TraceWriter& file_;
    std::uint64_t bytes_ = 0, stretches_ = 0;
    std::map<engine::SharedStack, std::uint32_t> stacks_;
};

/// Throws Error.
class ScriptReader {
public:
    /// The file starts with the mark.
    explicit ScriptReader(const std::filesystem::path& file);

    /// Where the first entry is.
    std::uint64_t start() const { return start_; }
    /// Moves `offset` past it. Nothing at the end. An offset is one that reading from the start has come to.
    std::optional<script::Entry> read(std::uint64_t& offset);
    /// About how much of the file has been read.
    std::uint64_t stored() const { return file_.stored(); }
    SentDataReader& data() { return *data_; }

private:
    std::string bytesAt(std::uint64_t& offset, std::size_t size);

    SeekableTrace file_;
    std::uint64_t start_ = kScriptMark.size();
    std::optional<SentDataReader> data_;
    std::map<std::uint32_t, engine::SharedStack> stacks_;
};

} // namespace dpucheck::adapters
