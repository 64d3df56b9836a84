#pragma once

#include "adapters/script/script.h"
#include "simulator/host/recorded_dpu.h"

namespace dpucheck::adapters {

/// The records of a DPU, made again from its script. Throws Error, also where they are not those of the run.
class RepeatedTrace {
public:
    /// How far it has come. A copy is for this trace alone.
    struct Position {
        std::uint64_t offset = 0; ///< In the script.
        std::uint64_t bytes = 0;  ///< Of the records so far.
        std::optional<simulator::RecordedDpu> dpu;
        std::vector<simulator::Parcel> segments; ///< Of the load that comes next.
    };
    using NoteTaker = std::function<void(HostNote)>;

    /// `take` may be empty. It has each note before the records that follow it.
    explicit RepeatedTrace(const std::filesystem::path& script, NoteTaker take = {});
    RepeatedTrace(const RepeatedTrace&) = delete;
    RepeatedTrace& operator=(const RepeatedTrace&) = delete;

    /// Empty at the end. The bytes are valid until the next call.
    std::span<const std::byte> next();
    std::uint64_t stored() const { return reader_.stored(); }
    const Position& position() const { return at_; }
    void moveTo(const Position& position) { at_ = position; }

private:
    void carryOut(const script::Allocation& allocation);
    void carryOut(const script::Note& note);
    void carryOut(const script::Program& program);
    void carryOut(const script::IramWrite& write);
    void carryOut(const script::Stretch& stretch);
    simulator::RecordedDpu& dpu();
    void require(bool isAsRecorded) const;

    ScriptReader reader_;
    NoteTaker take_;
    Position at_;
    std::vector<std::byte> records_;
};

} // namespace dpucheck::adapters
