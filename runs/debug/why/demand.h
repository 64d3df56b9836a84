#pragma once

#include "base/zeroed_array.h"
#include "engine/state/tasklet.h"

#include <limits>
#include <map>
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
        return space == dpu::Space::Wram ? wram_[address] : mram_[address];
    }
    void askRegister(int tasklet, unsigned number, Askers askers) {
        if (number < dpu::kZeroRegister || number == kCarry)
            inRegister(tasklet, number) = join(inRegister(tasklet, number), askers);
    }
    void ask(dpu::Space space, std::int64_t address, Askers askers) {
        Askers& byte = space == dpu::Space::Wram ? wram_[address] : mram_[address];
        bytes_ += byte == 0 ? 1 : 0;
        byte = join(byte, askers);
    }
    /// Something writes the byte, so those who asked have their answer.
    Askers take(dpu::Space space, std::int64_t address) {
        Askers& byte = space == dpu::Space::Wram ? wram_[address] : mram_[address];
        if (byte == 0)
            return 0;
        --bytes_;
        return std::exchange(byte, 0);
    }
    bool asksMemory() const { return bytes_ != 0; }
    bool isEmpty() const { return !asksMemory() && registers_ == Registers(); }

private:
    using Registers = std::array<std::array<Askers, kCarry + 1>, dpu::kMaxTasklets>;

    Askers intern(const std::vector<std::size_t>& members);
    Askers joinUnlike(Askers one, Askers other);

    Registers registers_{};
    base::ZeroedArray<Askers, dpu::kWramBytes> wram_;
    base::ZeroedArray<Askers, dpu::kMramBytes> mram_;
    std::size_t bytes_ = 0;
    std::vector<std::vector<std::size_t>> sets_{1};
    std::map<std::vector<std::size_t>, Askers> ids_;
    std::unordered_map<std::uint32_t, Askers> unions_;
};

} // namespace dpucheck::debug
