#include "adapters/elf/debug_info.h"

#include "adapters/elf/line_table.h"
#include "adapters/elf/locations.h"
#include "adapters/elf/type_reader.h"
#include "dpu/runtime/files.h"
#include "dpu/runtime/names.h"

#include <algorithm>

namespace dpucheck::adapters {
namespace {

/// A function, or one call that was inlined into it.
struct Body {
    std::string_view name;
    engine::Function* function = nullptr;
    Body* caller = nullptr;
    engine::SourcePoint declared;
    engine::SourcePoint calledAt;
    engine::SourcePoint latest; ///< Its last row so far.
    bool runtime = false;
};

class DebugInfoReader {
public:
    explicit DebugInfoReader(engine::Program& program)
        : program_(program), lines_(program.files), types_(program, lines_), rows_(program.code.size()),
          innermost_(program.code.size()) {}

    void read(Dwarf* dwarf) {
        Dwarf_Die unit;
        int status = 0;
        for (Dwarf_CU* at = nullptr; (status = dwarf_get_units(dwarf, at, &at, nullptr, nullptr, &unit, nullptr)) == 0;)
            readUnit(unit);
        requireSoundDwarf(status > 0);
        runtime_ = dpu::RuntimeFiles(fileDefining(dpu::name::kMain), fileDefining(dpu::name::kBootstrap));
        for (auto& [die, function] : definitions_)
            readFunction(die, *function);
        for (Dwarf_Die& die : others_)
            readEntry(die, nullptr, {}, 0);
        for (engine::Function& function : program_.functions)
            adoptAssembly(function);
        for (std::size_t pc = 0; pc < rows_.size(); ++pc)
            setScopes(pc);
        types_.followPointers();
        for (engine::Type& type : program_.types)
            if (const std::string_view file = type.members.empty() ? "" : lines_.fileOf(type.members.front().declared);
                !file.empty())
                type.isUsers = type.bare == nullptr && !runtime_.contains(file);
    }

private:
    /// Only sorts the unit's entries: what is the runtime's is not known before `main` has been seen.
    void readUnit(Dwarf_Die& unit) {
        if (dwarf_tag(&unit) != DW_TAG_compile_unit && dwarf_tag(&unit) != DW_TAG_type_unit &&
            dwarf_tag(&unit) != DW_TAG_partial_unit)
            throw base::Error("a unit has no valid start");
        const std::size_t before = definitions_.size();
        collect(unit, 0);
        if (definitions_.size() > before || dwarf_srclang(&unit) == DW_LANG_Mips_Assembler)
            lines_.readRows(unit, rows_, program_.code);
    }

    void collect(Dwarf_Die& parent, unsigned depth) {
        forEachChild(parent, [&](Dwarf_Die& die) {
            const int tag = dwarf_tag(&die);
            Dwarf_Addr address = 0;
            if (tag == DW_TAG_subprogram && dwarf_lowpc(&die, &address) == 0) {
                if (engine::Function* function = functionStartingAt(program_, address)) {
                    function->declared = lines_.declaration(die);
                    definitions_.emplace_back(die, function);
                }
            } else if (tag == DW_TAG_variable || tag == DW_TAG_subprogram) {
                others_.push_back(die); // An inlined function keeps its static variables in its abstract entry.
            } else if (tag == DW_TAG_enumeration_type || tag == DW_TAG_typedef) {
                types_.read(die);
            } else if (tag == DW_TAG_namespace && depth < kMaxDieDepth) {
                collect(die, depth + 1);
            }
        });
    }

    std::string fileDefining(std::string_view name) const {
        const auto found = std::ranges::find(program_.functions, name, &engine::Function::name);
        return std::string(found == program_.functions.end() ? "" : lines_.fileOf(found->declared));
    }

    Body& addBody(Body body, std::span<const engine::PcRange> code) {
        const std::string_view file = lines_.fileOf(body.declared);
        body.runtime = file.empty() ? dpu::isRuntimeFunction(body.name) : runtime_.declares(file, body.name);
        body.latest = body.declared;
        Body& added = bodies_.emplace_back(body);
        for (const engine::PcRange& range : code)
            for (dpu::Pc pc = range.begin; pc < range.end && pc < innermost_.size(); ++pc)
                if (program_.code[pc].function == body.function)
                    innermost_[pc] = &added;
        return added;
    }

    std::string_view keep(std::string_view name) { return program_.names.emplace_back(name); }

    void readFunction(Dwarf_Die& die, engine::Function& function) {
        const std::string_view name = dieName(die);
        const std::vector<engine::PcRange> code{function.code};
        Body& body = addBody({keep(name.empty() ? function.name : name), &function, nullptr, function.declared}, code);
        function.runtime = body.runtime;
        readChildren(die, &body, code, 0);
    }

    /// A function in assembly has rows, but no entry.
    void adoptAssembly(engine::Function& function) {
        const dpu::Pc entry = function.code.begin;
        if (innermost_[entry] || rows_[entry].line == 0)
            return;
        function.declared = rows_[entry];
        function.runtime =
            addBody({keep(function.name), &function, nullptr, function.declared}, {&function.code, 1}).runtime;
    }

    /// Without a `body`, the entries have no code and only static variables count.
    void readChildren(Dwarf_Die& parent, Body* body, const std::vector<engine::PcRange>& scope, unsigned depth) {
        if (depth < kMaxDieDepth)
            forEachChild(parent, [&](Dwarf_Die& die) { readEntry(die, body, scope, depth + 1); });
    }

    void readEntry(Dwarf_Die& die, Body* body, const std::vector<engine::PcRange>& scope, unsigned depth) {
        switch (dwarf_tag(&die)) {
        case DW_TAG_variable:
        case DW_TAG_formal_parameter:
            if (const auto location = staticLocation(die))
                readGlobal(die, *location);
            else if (body)
                readLocal(die, *body, scope);
            break;
        case DW_TAG_subprogram: readChildren(die, nullptr, {}, depth); break;
        case DW_TAG_lexical_block: {
            const std::vector<engine::PcRange> code = codeOf(die);
            readChildren(die, body, code.empty() ? scope : code, depth);
            break;
        }
        case DW_TAG_inlined_subroutine:
            if (body) {
                const std::vector<engine::PcRange> code = codeOf(die);
                const Body call{keep(dieName(die)), body->function, body, lines_.declaration(die),
                                lines_.callSite(die)};
                readChildren(die, &addBody(call, code), code, depth);
            }
            break;
        default: break;
        }
    }

    void readGlobal(Dwarf_Die& die, const StaticLocation& location) {
        const bool inMram = location.address >= kMramBase;
        const std::pair<dpu::Space, std::uint64_t> place(inMram ? dpu::Space::Mram : dpu::Space::Wram,
                                                         location.address - (inMram ? kMramBase : 0));
        const auto placeOf = [](const engine::Global& global) {
            return std::pair<dpu::Space, std::uint64_t>(global.space, global.address);
        };
        const auto global = std::ranges::lower_bound(program_.globals, place, {}, placeOf);
        const std::string_view name = dieName(die);
        if (location.address == 0 || name.empty() || global == program_.globals.end() || placeOf(*global) != place)
            return;
        // An empty variable shares its address with the next one.
        const engine::Type* type = types_.typeOf(die);
        if (type->size == 0 && global->name.find(name) == std::string::npos)
            return;
        global->name = name;
        global->declared = lines_.declaration(die);
        global->alignment = dieNumber(die, DW_AT_alignment).value_or(0);
        if (location.whole && type->size <= global->size)
            global->type = type;
        if (const std::string_view file = lines_.fileOf(global->declared); !file.empty())
            global->runtime = runtime_.declares(file, name);
    }

    void readLocal(Dwarf_Die& die, const Body& body, const std::vector<engine::PcRange>& scope) {
        // Link-time optimisation can inline the user's code into the runtime's, and the other way round.
        if (body.runtime && body.function->runtime)
            return;
        engine::Local local;
        local.name = dieName(die);
        local.type = types_.typeOf(die);
        local.alignment = dieNumber(die, DW_AT_alignment).value_or(0);
        local.size = local.type->size;
        local.declared = lines_.declaration(die);
        local.function = body.name;
        local.scope = scope;
        readLocation(die, local);
        if (!local.name.empty())
            body.function->locals.push_back(std::move(local));
    }

    void setScopes(std::size_t pc) {
        engine::SourcePoint at = rows_[pc];
        program_.code[pc].hasLine =
            at.line != 0 || (innermost_[pc] && innermost_[pc]->runtime && innermost_[pc]->caller);
        for (Body* body = innermost_[pc]; body; at = body->calledAt, body = body->caller) {
            // Code that was merged or moved has no line, or one of the header that it came from.
            if (at.line == 0 || (!body->runtime && runtime_.contains(lines_.fileOf(at))))
                at = {body->latest.file, body->latest.line, 0};
            else if (body == innermost_[pc])
                body->latest = at;
            program_.code[pc].scopes.push_back({body->name, at, body->runtime, body->declared});
            program_.hasDebugInfo = program_.hasDebugInfo || (!body->runtime && at.line != 0);
        }
    }

    engine::Program& program_;
    LineTable lines_;
    TypeReader types_;
    dpu::RuntimeFiles runtime_;
    std::vector<std::pair<Dwarf_Die, engine::Function*>> definitions_;
    std::vector<Dwarf_Die> others_;
    std::deque<Body> bodies_;
    std::vector<engine::SourcePoint> rows_; ///< By pc.
    std::vector<Body*> innermost_;          ///< By pc.
};

} // namespace

engine::Function* functionStartingAt(engine::Program& program, std::uint64_t address) {
    const engine::PcRange slot = slotsOf(address, address + kSlotBytes);
    const auto found = std::ranges::lower_bound(program.functions, slot.begin, {},
                                                [](const engine::Function& function) { return function.code.begin; });
    const bool starts = slot.begin < slot.end && found != program.functions.end() && found->code.begin == slot.begin;
    return starts ? &*found : nullptr;
}

void readDebugInfo(const ElfFile& elf, engine::Program& program) {
    const std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf(dwarf_begin_elf(elf.handle(), DWARF_C_READ, nullptr),
                                                        dwarf_end);
    requireSoundDwarf(dwarf || !elf.section(".debug_info"));
    if (dwarf)
        DebugInfoReader(program).read(dwarf.get());
}

} // namespace dpucheck::adapters
