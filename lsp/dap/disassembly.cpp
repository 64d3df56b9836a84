#include "dap/disassembly.h"

#include "base/text.h"
#include "dpu/isa/isa_table.h"

namespace dpucheck::dap {

const check::Executable& shownExecutable(Target& target) {
    const std::optional<debug::View> view = target.debugger().view();
    return view ? view->executable : *target.timeline().executables().at(0);
}

std::int64_t slotAt(const std::string& reference, std::int64_t offset) {
    const std::int64_t address = static_cast<std::uint32_t>(std::strtoul(reference.c_str(), nullptr, 0)) + offset;
    return address / dpu::kSlotBytes - dpu::kIramBase / dpu::kSlotBytes;
}

Json disassemble(Target& target, const Json& arguments, int lineOrigin) {
    const check::Executable& executable = shownExecutable(target);
    const std::vector<engine::Slot>& code = executable.program->code;
    const std::int64_t first =
        slotAt(arguments.at("memoryReference"), arguments.value("offset", 0)) + arguments.value("instructionOffset", 0);
    const std::int64_t count = std::clamp<std::int64_t>(arguments.at("instructionCount"), 0, 4 * dpu::kIramSlots);
    std::map<std::string, Json> sources;
    Json instructions = Json::array();
    for (std::int64_t pc = first; pc < first + count; ++pc) {
        Json& json = instructions.emplace_back(Json{{"address", base::hex(dpu::elfAddressOf(pc))}});
        if (pc < 0 || pc >= std::ssize(code)) {
            json.update({{"instruction", "(no code)"}, {"presentationHint", "invalid"}});
            continue;
        }
        const engine::Slot& slot = code[pc];
        json["instruction"] = dpu::disassemble(slot.word);
        if (slot.function && (pc == slot.function->code.begin || pc == first))
            json["symbol"] = slot.function->name;
        if (const rules::Location location = locationOf(executable, slot.hasLine ? slot.userScope() : nullptr);
            location.line != 0) {
            if (!sources.contains(location.file))
                sources[location.file] = target.sources().jsonOf(location.file, location.text);
            json.update({{"location", sources[location.file]}, {"line", location.line - 1 + lineOrigin}});
        }
    }
    return {{"instructions", instructions}};
}

} // namespace dpucheck::dap
