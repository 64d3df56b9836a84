#pragma once

#include "simulator/dpu/operation.h"

#include <map>
#include <memory>
#include <string>

namespace dpucheck::simulator {

/// A variable as hosts know it.
struct Symbol {
    std::uint32_t address = 0; ///< In the executable, so with the base of its memory.
    std::uint32_t size = 0;

    bool operator==(const Symbol&) const = default;
};

/// What a host library takes from an executable.
struct Image {
    struct Segment {
        dpu::Space space = dpu::Space::Wram;
        dpu::Address address = 0;
        std::vector<std::byte> bytes;
    };

    /// Null if there is none.
    const Symbol* find(std::string_view name) const;
    /// Makes the changes that the vendor's loader makes, and decodes the code. Call it once all else is filled in.
    void prepare();

    dpu::Chip chip;
    std::uint32_t tasklets = 0;
    std::vector<std::uint64_t> words;
    std::vector<bool> isRuntimes; ///< Of each of them.
    std::vector<Segment> segments;
    std::map<std::string, Symbol, std::less<>> symbols; ///< Those that a host may name.
    std::map<std::string, Symbol, std::less<>> hiddenSymbols;
    std::shared_ptr<const Code> code;
};

} // namespace dpucheck::simulator
