#include "simulator/host/copies.h"

#include "base/spelling.h"
#include "base/text.h"
#include "simulator/host/refusal.h"

namespace dpucheck::simulator {

Symbol symbolForHost(const Image* image, std::string_view name) {
    if (!image)
        throw Refusal(wire::kNoProgram, base::concat("a use of `", name, "` before any program is loaded"));
    if (const Symbol* symbol = image->find(name))
        return *symbol;
    const std::string use = base::concat("a use of `", name, "`, which ");
    if (image->hiddenSymbols.contains(name))
        throw Refusal(wire::kUnknownSymbol, use + "hosts cannot see; declare it `__host`");
    std::vector<std::string_view> names;
    for (const auto& [other, symbol] : image->symbols)
        if (symbol.address < dpu::kIramBase && (!other.starts_with("__") || name.starts_with('_')))
            names.emplace_back(other);
    const std::string_view likely = base::nearestName(name, names).value_or("");
    throw Refusal(wire::kUnknownSymbol,
                  base::concat(use, "the program does not have",
                               likely.empty() ? "; the compiler drops a variable that nothing uses" : ""),
                  likely);
}

dpu::Span spanOfCopy(const dpu::Chip& chip, const Symbol& symbol, std::string_view name, std::uint64_t offset,
                     std::uint64_t size, bool toDpu) {
    const std::string copy =
        base::concat("a copy of ", size, size == 1 ? " byte " : " bytes ", toDpu ? "to " : "from ");
    if (size > symbol.size || offset > symbol.size - size)
        throw Refusal(wire::kBadSymbolAccess,
                      base::concat(copy, offset == 0 ? "" : base::concat("offset ", offset, " of "),
                                   name.empty() ? "a variable" : base::concat('`', name, '`'), ", which has ",
                                   base::counted(symbol.size, "byte")));
    if (symbol.address >= dpu::kIramBase) {
        const std::uint64_t address = symbol.address - dpu::kIramBase + offset;
        if ((address | size) % dpu::kSlotBytes != 0 || address + size > chip.iramSlots * dpu::kSlotBytes)
            throw Refusal(wire::kBadIramAccess,
                          base::concat(copy, "IRAM; it must be of whole instructions, of 8 bytes each"));
        return dpu::spanOf(dpu::Space::Iram, address, size);
    }
    const bool inMram = symbol.address >= dpu::kMramBase;
    const std::uint64_t address = symbol.address - (inMram ? dpu::kMramBase : 0) + offset, unit = inMram ? 8 : 4;
    const auto refuse = [&](const auto&... why) {
        throw Refusal(inMram ? wire::kBadMramAccess : wire::kBadWramAccess,
                      base::concat(copy, inMram ? "MRAM" : "WRAM", why...));
    };
    if (size % unit != 0)
        refuse("; the length must be a multiple of ", unit);
    if (address % unit != 0)
        refuse(" at ", base::hex(address), "; the address must be a multiple of ", unit);
    if (address + size > (inMram ? chip.mramBytes : chip.wramBytes))
        refuse(" at ", base::hex(address), ", which passes its end");
    return dpu::spanOf(inMram ? dpu::Space::Mram : dpu::Space::Wram, address, size);
}

} // namespace dpucheck::simulator
