#include "adapters/elf/elf_file.h"

#include "base/error.h"
#include "base/text.h"

#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <gelf.h>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>

namespace dpucheck::adapters {
namespace {

constexpr unsigned kDpuMachine = 0xf5;
constexpr std::uint64_t kWordMask = (std::uint64_t{1} << 48) - 1;

[[noreturn]] void throwDamagedElf(std::string_view what) {
    throw base::Error(base::concat("the executable is damaged (", what, "); build it again"));
}

} // namespace

engine::PcRange slotsOf(std::uint64_t begin, std::uint64_t end) {
    if (begin < kIramBase || end <= begin)
        return {};
    const auto slot = [](std::uint64_t address) {
        return static_cast<dpu::Pc>(std::min<std::uint64_t>((address - kIramBase) / kSlotBytes, dpu::kIramSlots));
    };
    return {slot(begin), slot(end)};
}

ElfFile::Descriptor::~Descriptor() {
    if (number >= 0)
        close(number);
}

ElfFile::ElfFile(const std::filesystem::path& file) : elf_(nullptr, elf_end) {
    [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT);
    // A trace can name any path, and opening a FIFO would block.
    struct stat status {};
    if (stat(file.c_str(), &status) == 0 && !S_ISREG(status.st_mode))
        throw base::Error("not a file; name the DPU executable");
    descriptor_.number = open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor_.number < 0)
        throw base::Error(base::concat("cannot open the executable: ", std::generic_category().message(errno)));
    // Not mapped: a compiler may rewrite the file while it is read.
    elf_.reset(elf_begin(descriptor_.number, ELF_C_READ, nullptr));
    GElf_Ehdr header;
    if (!elf_ || !gelf_getehdr(handle(), &header))
        throw base::Error("not an ELF executable; name the file that the DPU compiler wrote");
    if (header.e_machine != kDpuMachine || header.e_ident[EI_CLASS] != ELFCLASS32 ||
        header.e_ident[EI_DATA] != ELFDATA2LSB)
        throw base::Error("not a DPU executable; name the file that the DPU compiler wrote, not the host program");
    if (header.e_type != ET_EXEC)
        throw base::Error("an object file; name the linked DPU executable");
    readSections();
}

void ElfFile::readSections() {
    std::size_t names = 0;
    if (elf_getshdrstrndx(handle(), &names) != 0)
        throwDamagedElf("no section names");
    for (Elf_Scn* at = elf_nextscn(handle(), nullptr); at; at = elf_nextscn(handle(), at)) {
        GElf_Shdr header;
        const char* name = gelf_getshdr(at, &header) ? elf_strptr(handle(), names, header.sh_name) : nullptr;
        if (!name)
            throwDamagedElf("unreadable section header");
        sections_.push_back({name, elf_ndxscn(at), header.sh_addr, header.sh_size, (header.sh_flags & SHF_ALLOC) != 0});
    }
}

const ElfFile::Section* ElfFile::section(std::string_view name) const {
    const auto found = std::ranges::find(sections_, name, &Section::name);
    return found == sections_.end() ? nullptr : &*found;
}

std::span<const std::uint8_t> ElfFile::contents(const Section& section) const {
    const Elf_Data* data = elf_rawdata(elf_getscn(handle(), section.index), nullptr);
    if (!data || (!data->d_buf && data->d_size != 0))
        throwDamagedElf(base::concat("unreadable section ", section.name));
    return {static_cast<const std::uint8_t*>(data->d_buf), data->d_size};
}

std::vector<ElfFile::Symbol> ElfFile::symbols() const {
    const Section* table = section(".symtab");
    if (!table)
        throw base::Error("the executable is stripped of its symbols; use the file as the linker wrote it");
    Elf_Scn* at = elf_getscn(handle(), table->index);
    GElf_Shdr header;
    Elf_Data* data = gelf_getshdr(at, &header) && header.sh_type == SHT_SYMTAB ? elf_getdata(at, nullptr) : nullptr;
    if (!data)
        throwDamagedElf("unreadable symbol table");

    std::vector<Symbol> symbols;
    GElf_Sym entry;
    for (int index = 0; gelf_getsym(data, index, &entry); ++index) {
        const unsigned type = GELF_ST_TYPE(entry.st_info);
        if (entry.st_shndx == SHN_UNDEF || type > STT_FUNC)
            continue;
        const char* name = elf_strptr(handle(), header.sh_link, entry.st_name);
        if (!name)
            throwDamagedElf("unreadable symbol name");
        const Symbol::Kind kind = type == STT_FUNC     ? Symbol::Kind::Function
                                  : type == STT_OBJECT ? Symbol::Kind::Object
                                                       : Symbol::Kind::Label;
        symbols.push_back({name, entry.st_value, entry.st_size, kind, entry.st_shndx == SHN_ABS, entry.st_shndx});
    }
    return symbols;
}

std::vector<std::uint64_t> ElfFile::code() const {
    const Section* text = section(".text");
    if (!text || text->address != kIramBase || text->size < kSlotBytes)
        throwDamagedElf("no code at the start of IRAM");
    if (text->size > dpu::kIramSlots * kSlotBytes)
        throwDamagedElf("more code than IRAM holds");
    const std::span<const std::uint8_t> bytes = contents(*text);
    std::vector<std::uint64_t> words(bytes.size() / kSlotBytes);
    for (std::size_t pc = 0; pc < words.size(); ++pc) {
        std::memcpy(&words[pc], &bytes[pc * kSlotBytes], kSlotBytes);
        words[pc] &= kWordMask;
    }
    return words;
}

std::vector<ElfFile::Segment> ElfFile::dataSegments() const {
    std::vector<Segment> segments;
    std::uint64_t total = 0;
    GElf_Phdr header;
    for (int index = 0; gelf_getphdr(handle(), index, &header); ++index) {
        if (header.p_type != PT_LOAD || header.p_vaddr >= kIramBase || header.p_memsz == 0)
            continue;
        const bool inMram = header.p_vaddr >= kMramBase;
        const std::uint64_t address = header.p_vaddr - (inMram ? kMramBase : 0);
        total += header.p_memsz;
        if (address + header.p_memsz > (inMram ? dpu::kMramBytes : dpu::kWramBytes) ||
            header.p_filesz > header.p_memsz || total > dpu::kMramBytes + dpu::kWramBytes)
            throwDamagedElf(inMram ? "more data than MRAM holds" : "more data than WRAM holds");
        Segment& segment = segments.emplace_back();
        segment = {inMram ? dpu::Space::Mram : dpu::Space::Wram, static_cast<dpu::Address>(address),
                   static_cast<std::uint32_t>(header.p_memsz)};
        if (header.p_filesz == 0)
            continue;
        const Elf_Data* data =
            elf_getdata_rawchunk(handle(), static_cast<std::int64_t>(header.p_offset), header.p_filesz, ELF_T_BYTE);
        if (!data)
            throwDamagedElf("unreadable data segment");
        segment.bytes = {static_cast<const std::byte*>(data->d_buf), header.p_filesz};
    }
    return segments;
}

std::vector<std::uint8_t> ElfFile::wramImage() const {
    std::vector<std::uint8_t> image;
    for (const Segment& segment : dataSegments()) {
        if (segment.space != dpu::Space::Wram)
            continue;
        image.resize(std::max<std::size_t>(image.size(), segment.address + segment.size));
        std::ranges::copy(segment.bytes, std::as_writable_bytes(std::span(image)).begin() + segment.address);
    }
    return image;
}

} // namespace dpucheck::adapters
