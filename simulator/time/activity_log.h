#pragma once

#include "simulator/time/accounts.h"

namespace dpucheck::simulator {

/// What each tasklet of one DPU, and its DMA engine, has been doing. It stays small: as the run grows, neighbouring
/// stretches are joined.
class ActivityLog {
public:
    enum State : std::uint8_t { kRunning, kDma, kSpinning, kSleeping, kIdle };
    static constexpr unsigned kEngine = dpu::kMaxTasklets;

    struct Stretch {
        Ticks begin = 0, end = 0;
        std::array<Ticks, kIdle + 1> spent{};
    };
    using Track = std::vector<Stretch>;

    /// The track has been in that state since its last note, until `end`.
    void note(unsigned track, State state, Ticks end) {
        // In a long run nearly all are short enough to join the last.
        if (Track& own = tracks_[track]; grains_[track] != 0) {
            Stretch& last = own.back();
            if (last.end <= end && end - last.end < grains_[track] && last.end - last.begin < grains_[track]) {
                last.spent[state] += end - last.end;
                last.end = end;
                return;
            }
        }
        noteApart(track, state, end);
    }
    const std::array<Track, kEngine + 1>& tracks() const { return tracks_; }

private:
    void noteApart(unsigned track, State state, Ticks end);
    static void append(Track& track, const Stretch& stretch, Ticks grain);

    std::array<Track, kEngine + 1> tracks_;
    std::array<Ticks, kEngine + 1> grains_{};
    Track spare_; ///< Room in which a track is made coarser.
};

} // namespace dpucheck::simulator
