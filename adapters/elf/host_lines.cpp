#include "adapters/elf/host_lines.h"

#include "adapters/elf/line_table.h"
#include "base/descriptor.h"

#include <cstring>
#include <fcntl.h>
#include <filesystem>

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

private:
    engine::HostLine lineAt(const engine::SourcePoint& point) const {
        return {std::string(table_.fileOf(point)), point.line};
    }

    base::OwnedDescriptor file_;
    std::unique_ptr<Elf, int (*)(Elf*)> elf_{nullptr, elf_end};
    std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_{nullptr, dwarf_end};
    std::vector<std::string> files_;
    LineTable table_{files_};
};

HostLines::HostLines() = default;
HostLines::~HostLines() = default;

const engine::HostStack& HostLines::stackOf(std::string_view callers) {
    const std::lock_guard lock(mutex_);
    const auto known = known_.find(callers);
    return known != known_.end() ? known->second : known_[std::string(callers)] = search(callers);
}

engine::HostStack HostLines::search(std::string_view callers) {
    engine::HostStack stack;
    for (Dwarf_Addr address = 0; callers.size() > sizeof address;) {
        std::memcpy(&address, callers.data(), sizeof address);
        callers.remove_prefix(sizeof address);
        const std::string path(callers.substr(0, callers.find('\0')));
        callers.remove_prefix(std::min(path.size() + 1, callers.size()));
        std::unique_ptr<Module>& module = modules_[path];
        if (!module)
            module = std::make_unique<Module>(path);
        if (stack.program.empty())
            stack.program = path;
        for (engine::HostStack::Frame& frame : module->framesAt(address))
            if (frame.line != 0 && !isLibraryHeader(frame.file))
                stack.frames.push_back(std::move(frame));
    }
    return stack;
}

} // namespace dpucheck::adapters
