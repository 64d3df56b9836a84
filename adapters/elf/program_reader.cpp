#include "adapters/elf/program_reader.h"

#include "adapters/elf/debug_info.h"
#include "adapters/elf/elf_file.h"
#include "base/error.h"
#include "base/text.h"
#include "dpu/runtime/files.h"
#include "dpu/runtime/names.h"

#include <algorithm>
#include <cstring>
#include <unordered_map>

namespace dpucheck::adapters {
namespace {

using Symbol = ElfFile::Symbol;

/// Fills a program with all that needs no debug information.
class SymbolReader {
public:
    SymbolReader(const ElfFile& elf, engine::Program& program) : elf_(elf), program_(program), symbols_(elf.symbols()) {
        // Of several names for one address, the one with the greatest size comes first.
        std::ranges::stable_sort(symbols_, [](const Symbol& a, const Symbol& b) {
            return std::tie(a.value, b.size) < std::tie(b.value, a.size);
        });
        for (const Symbol& symbol : symbols_)
            byName_.emplace(symbol.name, &symbol);
    }

    void read() {
        readFunctions();
        readFrameSizes();
        for (const Symbol& symbol : symbols_)
            if (!symbol.absolute && symbol.kind != Symbol::Kind::Function)
                addObject(symbol);
        readStacks();
        readLayout();
    }

private:
    std::optional<std::uint64_t> valueOf(std::string_view name) const {
        const auto found = byName_.find(name);
        return found == byName_.end() ? std::nullopt : std::optional(found->second->value);
    }

    void readFunctions() {
        const auto slots = static_cast<dpu::Pc>(program_.code.size());
        std::vector<engine::Function>& functions = program_.functions;
        bool lastHasSize = true;
        for (const Symbol& symbol : symbols_) {
            engine::PcRange code = slotsOf(symbol.value, symbol.size ? symbol.value + symbol.size : kLockBase);
            code.end = std::min(code.end, slots);
            if (symbol.kind != Symbol::Kind::Function || code.begin >= code.end ||
                (!functions.empty() && functions.back().code.begin == code.begin))
                continue;
            // Assembly code may state no size: it then reaches to the next function.
            if (!lastHasSize)
                functions.back().code.end = code.begin;
            lastHasSize = symbol.size != 0;
            functions.push_back(
                {.name = std::string(symbol.name), .code = code, .runtime = dpu::isRuntimeFunction(symbol.name)});
        }
        for (const engine::Function& function : functions)
            for (dpu::Pc pc = function.code.begin; pc < function.code.end; ++pc)
                program_.code[pc].function = &function;
    }

    /// Each entry is a function's address, then its frame size as a ULEB128.
    void readFrameSizes() {
        for (const ElfFile::Section& section : elf_.sections()) {
            if (section.name != ".stack_sizes")
                continue;
            const std::span<const std::uint8_t> bytes = elf_.contents(section);
            std::uint32_t address = 0;
            for (std::size_t at = 0; at + sizeof address < bytes.size();) {
                std::memcpy(&address, &bytes[at], sizeof address);
                at += sizeof address;
                std::uint32_t size = 0;
                bool more = true;
                for (unsigned shift = 0; more && shift < 28 && at < bytes.size(); shift += 7, ++at) {
                    size |= (bytes[at] & 0x7fU) << shift;
                    more = (bytes[at] & 0x80) != 0;
                }
                if (engine::Function* function = functionStartingAt(program_, address); function && !more)
                    function->frameSize = size;
            }
        }
    }

    void addObject(const Symbol& symbol) {
        if (symbol.value >= kLockBase) {
            const std::uint64_t bit = symbol.value - kLockBase, count = std::max<std::uint64_t>(symbol.size, 1);
            if ((symbol.size != 0 || symbol.kind == Symbol::Kind::Object ||
                 symbol.name.starts_with(dpu::name::kLockPrefix)) &&
                bit + count <= dpu::kLockBits)
                program_.locks.push_back(
                    {std::string(symbol.name), static_cast<std::uint32_t>(bit), static_cast<std::uint32_t>(count)});
            return;
        }
        const bool inMram = symbol.value >= kMramBase;
        const std::uint64_t address = symbol.value - (inMram ? kMramBase : 0);
        if (symbol.size == 0 || address + symbol.size > (inMram ? dpu::kMramBytes : dpu::kWramBytes) ||
            symbol.name == dpu::name::kNullSlot)
            return;
        engine::Global global;
        global.name = symbol.name;
        global.size = symbol.size;
        global.space = inMram ? dpu::Space::Mram : dpu::Space::Wram;
        global.address = address;
        global.runtime = dpu::isRuntimeVariable(symbol.name);
        std::vector<engine::Global>& globals = program_.globals;
        const bool isAlias = !globals.empty() && globals.back().space == global.space &&
                             address < globals.back().address + globals.back().size;
        if (!isAlias)
            globals.push_back(std::move(global));
    }

    void readStacks() {
        for (unsigned tasklet = 0; tasklet < dpu::kMaxTasklets; ++tasklet) {
            const auto base = valueOf(base::concat(dpu::name::kStackPrefix, tasklet));
            const auto size = valueOf(base::concat(dpu::name::kStackSizePrefix, tasklet));
            if (!base || !size)
                continue;
            if (*base + *size > dpu::kWramBytes)
                throw base::Error(base::concat("the executable is damaged (the stack of tasklet ", tasklet,
                                               " lies outside WRAM); build it again"));
            program_.stacks[tasklet] = {static_cast<dpu::Address>(*base), static_cast<std::uint32_t>(*size)};
        }
    }

    static dpu::Span inWram(std::uint64_t address, std::uint64_t size) {
        const auto clamp = [](std::uint64_t at) { return std::min<std::int64_t>(at, dpu::kWramBytes); };
        return {dpu::Space::Wram, clamp(address), clamp(address + size)};
    }

    /// The end of the last section in the `size` bytes at `base`, from `base`.
    dpu::Address usedEnd(std::uint64_t base, std::uint64_t size) const {
        std::uint64_t end = base;
        for (const ElfFile::Section& section : elf_.sections())
            if (section.allocated && section.address >= base && section.address + section.size <= base + size)
                end = std::max(end, section.address + section.size);
        return end - base;
    }

    void readLayout() {
        if (const ElfFile::Section* host = elf_.section(dpu::name::kHostSection))
            program_.hostVariables = inWram(host->address, host->size);
        if (const ElfFile::Section* cache = elf_.section(dpu::name::kCacheSection))
            program_.cacheSlots = inWram(cache->address, cache->size);
        else if (const auto buffer = byName_.find(dpu::name::kCacheBuffer); buffer != byName_.end())
            program_.cacheSlots = inWram(buffer->second->value, buffer->second->size);

        // These symbols exist only in a program that refers to them.
        const auto heap = valueOf(dpu::name::kHeapStart);
        program_.heapStart = heap && *heap <= dpu::kWramBytes ? *heap : usedEnd(0, dpu::kWramBytes);
        const auto mramHeap = valueOf(dpu::name::kMramHeapStart);
        program_.mramHeapStart = mramHeap && *mramHeap - kMramBase <= dpu::kMramBytes
                                     ? *mramHeap - kMramBase
                                     : usedEnd(kMramBase, dpu::kMramBytes);
        if (const auto end = valueOf(dpu::name::kExit); end && *end - kIramBase < program_.code.size() * kSlotBytes)
            program_.exit = static_cast<dpu::Pc>((*end - kIramBase) / kSlotBytes);
    }

    const ElfFile& elf_;
    engine::Program& program_;
    std::vector<Symbol> symbols_;
    std::unordered_map<std::string_view, const Symbol*> byName_;
};

std::unique_ptr<engine::Program> programOfSymbols(const ElfFile& elf) {
    auto program = std::make_unique<engine::Program>();
    for (const std::uint64_t word : elf.code())
        program->code.push_back({.word = word});
    program->data = elf.wramImage();
    SymbolReader(elf, *program).read();
    if (program->functions.empty())
        throw base::Error("the executable is stripped of its function symbols; use the file as the linker wrote it");
    return program;
}

} // namespace

std::unique_ptr<engine::Program> readProgram(const std::filesystem::path& file, std::string name) {
    const ElfFile elf(file);
    std::unique_ptr<engine::Program> program = programOfSymbols(elf);
    try {
        readDebugInfo(elf, *program);
    } catch (const base::Error& error) {
        program = programOfSymbols(elf);
        program->debugDamage = error.what();
    }
    program->name = std::move(name);
    for (engine::Slot& slot : program->code)
        if (slot.scopes.empty() && slot.function)
            slot.scopes.push_back({slot.function->name, {}, slot.function->runtime});
    return program;
}

std::vector<std::uint64_t> readCode(const std::filesystem::path& file) {
    return ElfFile(file).code();
}

} // namespace dpucheck::adapters
