#include "engine/memory/wram.h"

namespace dpucheck::engine {

void Wram::load(const Code& code) {
    cells_.clear();
    const std::vector<std::uint8_t>& data = code.program().data;
    for (Address address = 0; address < data.size() && address < kWramBytes; ++address)
        if (data[address] != 0) // A page of zeros that is never written costs no memory.
            at(address).value.bits |= std::uint32_t{data[address]} << 8 * (address % 4);
    for (const auto& [address, tag] : code.initialPointers())
        at(address).value.tag = tag;
    for (const Watch& watch : code.runtime().watches())
        forEachWord(watch.begin, watch.end, [](Cell& cell, std::uint32_t) { cell.markWatched(); });
}

void Wram::forgetOrdering() {
    forEachWord(0, kWramBytes, [](Cell& cell, std::uint32_t) { cell.forgetOrdering(); });
}

} // namespace dpucheck::engine
