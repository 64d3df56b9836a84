#pragma once

#include "engine/observer.h"

#include <deque>

namespace dpucheck::engine {

struct Tasklet;

/// The last source lines that each tasklet ran, with what they loaded and stored.
class History {
public:
    explicit History(unsigned lines) : length_(lines) {}

    /// Call before the instruction takes effect.
    void observe(const Core& core, const Tasklet& tasklet, Pc pc, std::uint64_t result);
    std::vector<HistoryLine> of(int tasklet) const;

private:
    struct Effect {
        Object object;
        Address address;
        std::uint32_t size;
        bool write, dma, defined;
        std::uint64_t value;
    };
    struct Line {
        Pc pc;
        SourcePoint at;
        std::vector<Effect> effects;
        std::uint64_t further = 0; ///< Effects past those that are kept.
    };

    static std::string inWords(const Effect& effect);

    unsigned length_;
    std::array<std::deque<Line>, kMaxTasklets> lines_;
};

/// A value of the type, as C would show it. Without a type, as a signed integer.
std::string valueInWords(const Type* type, std::uint64_t bits, unsigned size);

} // namespace dpucheck::engine
