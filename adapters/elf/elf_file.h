#pragma once

#include "engine/program/program.h"

#include <filesystem>
#include <span>

struct Elf;

namespace dpucheck::adapters {

using dpu::kIramBase, dpu::kLockBase, dpu::kMramBase, dpu::kSlotBytes;

/// The slots of the addresses [begin, end). Empty for code that the linker discarded.
engine::PcRange slotsOf(std::uint64_t begin, std::uint64_t end);

/// An open DPU executable. Its views live as long as it does.
class ElfFile {
public:
    struct Section {
        std::string_view name;
        std::size_t index = 0;
        std::uint64_t address = 0;
        std::uint64_t size = 0;
        bool allocated = false;
    };
    struct Symbol {
        enum class Kind : std::uint8_t { Function, Object, Label };

        std::string_view name;
        std::uint64_t value = 0;
        std::uint64_t size = 0;
        Kind kind = Kind::Label;
        bool absolute = false;
        std::size_t section = 0;
    };
    struct Segment {
        dpu::Space space = dpu::Space::Wram;
        dpu::Address address = 0;
        std::uint32_t size = 0;
        std::span<const std::byte> bytes; ///< Zeros follow them.
    };

    explicit ElfFile(const std::filesystem::path& file);

    Elf* handle() const { return elf_.get(); }
    const std::vector<Section>& sections() const { return sections_; }
    const Section* section(std::string_view name) const;
    std::span<const std::uint8_t> contents(const Section& section) const;
    /// The defined ones.
    std::vector<Symbol> symbols() const;
    std::vector<std::uint64_t> code() const;
    /// What a load puts in WRAM and MRAM.
    std::vector<Segment> dataSegments() const;
    std::vector<std::uint8_t> wramImage() const;

private:
    struct Descriptor {
        int number = -1;
        ~Descriptor();
    };

    void readSections();

    Descriptor descriptor_;
    std::unique_ptr<Elf, int (*)(Elf*)> elf_;
    std::vector<Section> sections_;
};

} // namespace dpucheck::adapters
