#pragma once

#include "base/shared_pages.h"
#include "engine/state/tasklet.h"

#include <span>

namespace dpucheck::engine {

struct MachineState;

/// The bytes in MRAM. A check needs none of them; a debugger shows them.
class Contents {
public:
    /// If `isComplete`, it is told of all that the host writes, and what nobody has written is 0.
    explicit Contents(bool isComplete) : isComplete_(isComplete) {}

    bool isComplete() const { return isComplete_; }
    std::optional<std::uint8_t> at(Address address) const;
    /// `alike` may be null. A page that it has with the same bytes is shared.
    void supply(Address address, std::span<const std::byte> bytes, const Contents* alike);
    /// The host has written there.
    void forget(const Span& span);
    /// Call once the shadow of a DMA has been moved.
    void move(MachineState& state, const Move& move);
    std::size_t footprint() const { return pages_.footprint(); }

private:
    static constexpr unsigned kPageWords = 1024;
    struct Page {
        std::array<std::uint32_t, kPageWords> words{};
        std::array<char8_t, kPageWords> known{}; ///< Bytes, a bit each.
    };

    bool isComplete_;
    base::SharedPages<Page> pages_;
};

/// The bytes of a WRAM word whose values the trace has shown, a bit each.
unsigned knownBytesAt(const MachineState& state, Address word);

} // namespace dpucheck::engine
