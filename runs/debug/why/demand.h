#pragma once

#include "engine/state/tasklet.h"

#include <limits>
#include <map>
#include <memory>
#include <unordered_map>

namespace dpucheck::debug {

/// Which bytes and registers hold a value that is asked about, and who asks.
class Demand {
public:
    /// Stands for a set of askers; 0 for none.
    using Askers = std::uint16_t;
    /// It stands beside the registers.
    static constexpr unsigned kCarry = dpu::kNoRegister + 1;

    Askers only(std::size_t asker) { return intern({asker}); }
    Askers join(Askers one, Askers other) {
        return one == other || other == 0 ? one : one == 0 ? other : joinUnlike(one, other);
    }
    const std::vector<std::size_t>& membersOf(Askers askers) const { return sets_[askers]; }

    Askers& inRegister(int tasklet, unsigned number) { return registers_[tasklet][number]; }
    Askers at(dpu::Space space, std::int64_t address) const {
        const Page& page = pages_[pageOf(space, address)];
        return page.bytes ? (*page.bytes)[address % kPageBytes] : page.all;
    }
    /// The first address from this one on that may be asked about.
    std::int64_t skipUnasked(dpu::Space space, std::int64_t address, std::int64_t end) const {
        while (address < end && pages_[pageOf(space, address)].asked == 0)
            address += kPageBytes - address % kPageBytes;
        return address;
    }
    void askRegister(int tasklet, unsigned number, Askers askers) {
        if (number < dpu::kZeroRegister || number == kCarry)
            inRegister(tasklet, number) = join(inRegister(tasklet, number), askers);
    }
    void ask(dpu::Space space, std::int64_t address, Askers askers) {
        set(space, address, join(at(space, address), askers));
    }
    /// Something writes the byte, so those who asked have their answer.
    Askers take(dpu::Space space, std::int64_t address) { return set(space, address, 0); }
    bool asksMemory() const { return bytes_ != 0; }
    bool isEmpty() const { return !asksMemory() && registers_ == Registers(); }

private:
    using Registers = std::array<std::array<Askers, kCarry + 1>, dpu::kMaxTasklets>;

    static constexpr std::int64_t kPageBytes = 4096;

    /// A question about a large array asks the same of whole pages, which then need no table.
    struct Page {
        std::unique_ptr<std::array<Askers, kPageBytes>> bytes;
        Askers all = 0; ///< Without a table.
        std::uint16_t asked = 0;
    };

    static std::size_t pageOf(dpu::Space space, std::int64_t address) {
        return (address + (space == dpu::Space::Mram ? dpu::kWramBytes : 0)) / kPageBytes;
    }
    /// Returns who asked before.
    Askers set(dpu::Space space, std::int64_t address, Askers askers);
    Askers intern(const std::vector<std::size_t>& members);
    Askers joinUnlike(Askers one, Askers other);

    Registers registers_{};
    std::vector<Page> pages_ = std::vector<Page>(pageOf(dpu::Space::Mram, dpu::kMramBytes));
    std::size_t bytes_ = 0;
    std::vector<std::vector<std::size_t>> sets_{1};
    std::map<std::vector<std::size_t>, Askers> ids_;
    std::unordered_map<std::uint32_t, Askers> unions_;
};

} // namespace dpucheck::debug
