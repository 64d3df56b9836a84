#include "adapters/elf/image_reader.h"

#include "adapters/elf/elf_file.h"
#include "base/error.h"
#include "dpu/runtime/files.h"
#include "dpu/runtime/names.h"

namespace dpucheck::adapters {
namespace {

bool isHiddenFromHosts(const ElfFile& elf, const ElfFile::Symbol& symbol) {
    const auto section = std::ranges::find(elf.sections(), symbol.section, &ElfFile::Section::index);
    return section != elf.sections().end() && section->name.starts_with(".data") &&
           section->name != dpu::name::kHostSection;
}

/// From SDK 2024.1 an executable states the sizes of its chip.
dpu::Chip chipOf(const simulator::Image& image) {
    const auto stated = [&](std::string_view name, std::uint32_t unit, std::uint32_t most) {
        const simulator::Symbol* symbol = image.find(name);
        if (symbol && (symbol->address / unit == 0 || symbol->address / unit > most))
            throw base::Error("the executable is for a chip that the simulator does not know");
        return symbol ? symbol->address / unit : most;
    };
    return {stated(dpu::name::kThreads, 1, dpu::kMaxTasklets),
            stated(dpu::name::kIramSize, kSlotBytes, dpu::kIramSlots),
            8 * stated(dpu::name::kWramSize, 8, dpu::kWramBytes / 8)};
}

} // namespace

simulator::Image readImage(const std::filesystem::path& file) {
    const ElfFile elf(file);
    simulator::Image image;
    image.words = elf.code();
    for (const ElfFile::Symbol& symbol : elf.symbols())
        (isHiddenFromHosts(elf, symbol) ? image.hiddenSymbols : image.symbols)
            .emplace(symbol.name, simulator::Symbol{static_cast<std::uint32_t>(symbol.value),
                                                    static_cast<std::uint32_t>(symbol.size)});
    image.isRuntimes.resize(image.words.size());
    for (const ElfFile::Symbol& symbol : elf.symbols()) {
        const engine::PcRange slots = slotsOf(symbol.value, symbol.value + symbol.size);
        if (symbol.kind == ElfFile::Symbol::Kind::Function && dpu::isRuntimeFunction(symbol.name))
            for (std::size_t slot = slots.begin; slot < std::min<std::size_t>(slots.end, image.words.size()); ++slot)
                image.isRuntimes[slot] = true;
    }
    image.chip = chipOf(image);
    if (const simulator::Symbol* tasklets = image.find(dpu::name::kTasklets))
        image.tasklets = tasklets->address;
    for (const ElfFile::Segment& segment : elf.dataSegments()) {
        image.segments.push_back({segment.space, segment.address, {segment.bytes.begin(), segment.bytes.end()}});
        image.segments.back().bytes.resize(segment.size);
    }
    image.prepare();
    return image;
}

} // namespace dpucheck::adapters
