#pragma once

#include "debug/time/timeline.h"

#include <bitset>

namespace dpucheck::debug {

/// What happened in a stretch of a run, kept so that it can be read backward.
class Journal final : public engine::Watcher {
public:
    static constexpr std::uint8_t kHost = 0xff, kLoader = 0xfe;

    struct Entry {
        std::uint32_t offset; ///< Of its record in the stretch.
        dpu::Address from, to;
        std::uint32_t size;
        dpu::Pc pc, userPc;
        std::uint16_t program;
        std::uint8_t actor; ///< A tasklet, or one of the two above.
        dpu::Space toSpace;
        bool readsUnwritten;
    };
    struct Program {
        std::shared_ptr<const engine::Code> code;
        const check::Executable* executable;
    };

    explicit Journal(Timeline& timeline) : timeline_(timeline) {}

    void record(std::uint64_t from, std::uint64_t to);
    const std::vector<Entry>& entries() const { return entries_; }
    const Program& programOf(const Entry& entry) const { return programs_[entry.program]; }
    std::uint64_t recordOf(const Entry& entry) const { return first_ + entry.offset; }
    /// Whether a byte that it reads is one that nobody has written in the life of its variable.
    bool isUnwritten(const Entry& entry, std::uint32_t byte) const {
        return entry.readsUnwritten && unwritten_.at(entry.offset).test(byte);
    }

private:
    void beforeStep(const engine::StateView& state, const engine::Tasklet& tasklet, dpu::Pc pc, const dpu::Step& step,
                    std::uint64_t record) override;
    void beforeHostWrite(const dpu::Span& span, bool isInput) override;

    Timeline& timeline_;
    std::uint64_t first_ = 0;
    std::vector<Entry> entries_;
    std::vector<Program> programs_; ///< One for each executable, however often it is loaded.
    std::size_t program_ = 0;
    std::unordered_map<std::uint32_t, std::bitset<dpu::kMaxDmaBytes>> unwritten_;
};

/// Whether what the byte of WRAM holds is a leftover: of an earlier frame or block, or of nothing.
bool isLeftover(const engine::StateView& state, dpu::Address address);

} // namespace dpucheck::debug
