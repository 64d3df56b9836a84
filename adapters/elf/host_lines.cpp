#include "adapters/elf/host_lines.h"

#include "adapters/elf/line_table.h"
#include "base/descriptor.h"
#include "base/text.h"
#include "simulator/libdpu/wire.h"

#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <gelf.h>
#include <utility>

namespace dpucheck::adapters {
namespace {

/// The C++ interface is all in headers, and so are the standard library's wrappers.
bool isLibraryHeader(const std::filesystem::path& file) {
    return file.filename() == "dpu.hpp" || file.filename() == "dpu.h" || file.filename() == "dpu" ||
           file.native().find("/include/c++/") != std::string::npos;
}

/// Adds the function and the inlined calls under `parent` that hold `address`, outermost first.
void findCalls(Dwarf_Die& parent, Dwarf_Addr address, int depth, std::vector<Dwarf_Die>& calls) {
    constexpr int kMostDepth = 64;
    Dwarf_Die die;
    for (int missing = dwarf_child(&parent, &die); missing == 0 && depth < kMostDepth;
         missing = dwarf_siblingof(&die, &die)) {
        const int tag = dwarf_tag(&die);
        if (tag != DW_TAG_namespace && dwarf_haspc(&die, address) != 1)
            continue;
        if (tag == DW_TAG_inlined_subroutine || tag == DW_TAG_subprogram)
            calls.push_back(die);
        findCalls(die, address, depth + 1, calls);
    }
}

/// Takes the first off.
std::optional<std::pair<Dwarf_Addr, std::string>> takeCaller(std::string_view& callers) {
    Dwarf_Addr address = 0;
    if (callers.size() <= sizeof address)
        return std::nullopt;
    std::memcpy(&address, callers.data(), sizeof address);
    callers.remove_prefix(sizeof address);
    std::string path(callers.substr(0, callers.find('\0')));
    callers.remove_prefix(std::min(path.size() + 1, callers.size()));
    return std::pair(address, std::move(path));
}

std::optional<Dwarf_Die> findVariable(Dwarf_Die& parent, Dwarf_Addr address, int depth) {
    constexpr int kMostDepth = 16;
    Dwarf_Die die;
    for (int missing = dwarf_child(&parent, &die); missing == 0 && depth < kMostDepth;
         missing = dwarf_siblingof(&die, &die)) {
        const int tag = dwarf_tag(&die);
        Dwarf_Attribute location;
        Dwarf_Op* operations = nullptr;
        std::size_t count = 0;
        if (tag == DW_TAG_variable &&
            dwarf_getlocation(dwarf_attr(&die, DW_AT_location, &location), &operations, &count) == 0 && count == 1) {
            Dwarf_Addr own = operations->atom == DW_OP_addr ? operations->number : 0;
            if (Dwarf_Attribute entry;
                operations->atom == DW_OP_addrx && dwarf_getlocation_attr(&location, operations, &entry) == 0)
                dwarf_formaddr(&entry, &own);
            if (own == address)
                return die;
        }
        if (tag == DW_TAG_namespace || tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block)
            if (const std::optional<Dwarf_Die> found = findVariable(die, address, depth + 1))
                return found;
    }
    return std::nullopt;
}

} // namespace

class HostLines::Module {
public:
    explicit Module(const std::string& path) {
        if (const int number = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK); number >= 0) {
            file_ = {number, path};
            // Not mapped: a script may build the host again while it is open.
            elf_version(EV_CURRENT);
            elf_.reset(elf_begin(number, ELF_C_READ, nullptr));
            dwarf_.reset(elf_ ? dwarf_begin_elf(elf_.get(), DWARF_C_READ, nullptr) : nullptr);
        }
    }

    /// Innermost first. Empty without debug information.
    std::vector<engine::HostStack::Frame> framesAt(Dwarf_Addr address) try {
        Dwarf_CU* cursor = nullptr;
        Dwarf_Die unit;
        while (dwarf_ && dwarf_get_units(dwarf_.get(), cursor, &cursor, nullptr, nullptr, &unit, nullptr) == 0) {
            if (dwarf_haspc(&unit, address) != 1)
                continue;
            std::vector<Dwarf_Die> calls;
            findCalls(unit, address, 0, calls);
            std::vector<engine::HostStack::Frame> frames{{lineAt(table_.rowAt(unit, address))}};
            for (; !calls.empty(); calls.pop_back()) {
                frames.back().function = dieName(calls.back());
                if (dwarf_tag(&calls.back()) == DW_TAG_subprogram)
                    break;
                frames.push_back({lineAt(table_.callSite(calls.back()))});
            }
            return frames;
        }
        return {};
    } catch (const base::Error&) {
        return {};
    }

    engine::HostBuffer variableAt(Dwarf_Addr address) {
        if (!std::exchange(hasReadVariables_, true))
            readVariables();
        const auto after = variables_.upper_bound(address);
        if (after == variables_.begin())
            return {};
        auto& [start, variable] = *std::prev(after);
        if (address - start >= variable.size)
            return {};
        if (!variable.allocation)
            describe(variable, start);
        engine::HostBuffer buffer = variable;
        buffer.offset = address - start;
        return buffer;
    }

private:
    void readVariables() {
        for (Elf_Scn* section = nullptr; elf_ && (section = elf_nextscn(elf_.get(), section)) != nullptr;) {
            GElf_Shdr head;
            if (!gelf_getshdr(section, &head) || head.sh_type != SHT_SYMTAB)
                continue;
            GElf_Sym symbol;
            for (int index = 0; gelf_getsym(elf_getdata(section, nullptr), index, &symbol) != nullptr; ++index) {
                const char* name = elf_strptr(elf_.get(), head.sh_link, symbol.st_name);
                if (GELF_ST_TYPE(symbol.st_info) != STT_OBJECT || symbol.st_size == 0 || name == nullptr)
                    continue;
                if (engine::HostBuffer& variable = variables_[symbol.st_value]; symbol.st_size > variable.size)
                    variable = {.kind = engine::HostBuffer::Kind::Static, .name = name, .size = symbol.st_size};
            }
        }
    }

    void describe(engine::HostBuffer& variable, Dwarf_Addr start) {
        engine::HostStack declared;
        Dwarf_CU* cursor = nullptr;
        Dwarf_Die unit;
        try {
            while (declared.frames.empty() && dwarf_ &&
                   dwarf_get_units(dwarf_.get(), cursor, &cursor, nullptr, nullptr, &unit, nullptr) == 0) {
                if (std::optional<Dwarf_Die> die = findVariable(unit, start, 0)) {
                    variable.name = dieName(*die);
                    declared.frames.push_back({lineAt(table_.declaration(*die))});
                }
            }
        } catch (const base::Error&) {
            declared.frames.clear();
        }
        variable.allocation = std::make_shared<const engine::HostStack>(std::move(declared));
    }

    engine::HostLine lineAt(const engine::SourcePoint& point) const {
        return {std::string(table_.fileOf(point)), point.line};
    }

    base::OwnedDescriptor file_;
    std::unique_ptr<Elf, int (*)(Elf*)> elf_{nullptr, elf_end};
    std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_{nullptr, dwarf_end};
    std::vector<std::string> files_;
    LineTable table_{files_};
    bool hasReadVariables_ = false;
    std::map<Dwarf_Addr, engine::HostBuffer> variables_;
};

HostLines::HostLines() = default;
HostLines::~HostLines() = default;

HostLines::Module& HostLines::moduleAt(const std::string& path) {
    std::unique_ptr<Module>& module = modules_[path];
    return *(module ? module : module = std::make_unique<Module>(path));
}

engine::SharedStack HostLines::stackOf(std::string_view callers, std::string_view command) {
    const std::lock_guard lock(mutex_);
    engine::SharedStack& known = known_[base::concat(command, '\0', callers)];
    if (!known) {
        engine::HostStack stack = search(callers);
        stack.command = command;
        known = std::make_shared<const engine::HostStack>(std::move(stack));
    }
    return known;
}

engine::HostBuffer HostLines::variableAt(std::string_view callers) {
    const std::lock_guard lock(mutex_);
    const auto place = takeCaller(callers);
    return place ? moduleAt(place->second).variableAt(place->first) : engine::HostBuffer();
}

engine::HostStack HostLines::search(std::string_view callers) {
    constexpr char kMark = simulator::wire::kScriptMark;
    engine::HostStack stack;
    std::size_t ownFrames = 0; // Those of an extension module; the interpreter's lie between them and the script.
    bool hasScript = false;
    while (const auto caller = takeCaller(callers)) {
        const auto& [address, path] = *caller;
        if (path.starts_with(kMark)) {
            if (!std::exchange(hasScript, true))
                stack.frames.resize(ownFrames);
            const std::size_t end = path.rfind(kMark);
            stack.frames.push_back(
                {{path.substr(1, end - 1), static_cast<std::uint32_t>(address)}, path.substr(end + 1)});
            continue;
        }
        if (stack.program.empty())
            stack.program = path;
        for (engine::HostStack::Frame& frame : moduleAt(path).framesAt(address))
            if (frame.line != 0 && !isLibraryHeader(frame.file))
                stack.frames.push_back(std::move(frame));
        ownFrames = path == stack.program && path.find("libffi") == std::string::npos ? stack.frames.size() : ownFrames;
    }
    return stack;
}

} // namespace dpucheck::adapters
