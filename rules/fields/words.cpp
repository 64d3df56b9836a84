#include "rules/fields/words.h"

#include "base/text.h"

namespace dpucheck::rules {
namespace {

std::string faultCodeInWords(std::int32_t code) {
    switch (code) {
    case 0: return "breakpoint";
    case 1: return "the heap is full";
    case 2: return "division by zero";
    case 3: return "assertion failed";
    case 4: return "`halt`, `abort` or a trap was reached";
    case 5: return "one `printf` is longer than the log buffer";
    case 6: return "profiling was started twice";
    case 7: return "profiling was stopped without being started, or a trap of the 2019 compiler was reached";
    case 8: return "`mram_write_unaligned` with addresses that differ modulo 8";
    case 9: return "a performance counter mode that this chip lacks";
    default: return base::concat("`fault ", code, "` was executed");
    }
}

std::string placeOf(const engine::HistoryLine::Effect& effect) {
    const engine::Variable* variable = effect.object.variable;
    if (!effect.name.empty())
        return effect.name;
    if (effect.object.kind == engine::Object::Kind::Heap)
        return base::concat("byte ", effect.address - effect.object.address, " of the block at ",
                            base::hex(effect.object.address));
    if (variable == nullptr)
        return base::concat(effect.dma ? "MRAM " : "*", base::hex(effect.address));
    // A DMA is named by the element at which it starts, not by that element's first member.
    const engine::Type* element = engine::innermostElement(variable->type);
    const std::uint32_t named = !effect.dma ? effect.size : element != nullptr ? element->size : 1;
    return engine::pathWithin(*variable, effect.address - effect.object.address, named);
}

std::string effectInWords(const engine::HistoryLine::Effect& effect) {
    if (effect.dma)
        return base::concat("DMA of ", effect.size, " bytes ", effect.write ? "to " : "from ", placeOf(effect));
    const engine::Variable* variable = effect.object.variable;
    const engine::Type* type =
        variable != nullptr ? engine::scalarAt(variable->type, effect.address - effect.object.address) : effect.type;
    return base::concat(effect.write ? "store " : "load ", placeOf(effect), " = ",
                        effect.defined ? engine::valueAsC(type, effect.value, effect.size) : "undefined");
}

} // namespace

std::string inWords(const engine::LockName& name) {
    return name.bit ? base::concat("atomic bit ", *name.bit) : name.symbol;
}

std::string inWords(const engine::Waiter& waiter) {
    constexpr std::array kPlaces{"for mutex", "at barrier", "on semaphore", "in a handshake", "to be resumed"};
    const std::string name = inWords(waiter.name);
    return base::concat(kPlaces.at(static_cast<std::size_t>(waiter.kind)), name.empty() ? "" : " `" + name + "`");
}

std::string inWords(const engine::FaultEvent& fault) {
    const std::string target = base::hex(fault.target);
    const auto access = [&](std::string_view why) {
        return base::concat("memory fault: ", fault.bytes, fault.write ? "-byte store to " : "-byte load from ", target,
                            ", which is ", why);
    };
    const auto dma = [&](std::string_view memory) {
        return base::concat("DMA fault: ", fault.bytes, " bytes at ", target, " do not fit in ", memory);
    };
    const auto wild = [&](std::string_view what) {
        return base::concat(what, " to ", target, ", which is not in the program's code");
    };
    using enum engine::FaultEvent::Cause;
    switch (fault.cause) {
    case Instruction: break;
    case Misaligned: return access("misaligned");
    case PastSafeLimit: return access("past the limit of its safe pointer");
    case OutsideWram: return access("outside WRAM");
    case DmaOutsideWram: return dma("WRAM");
    case DmaOutsideMram: return dma("MRAM");
    case NullCall: return "call through a null function pointer";
    case WildCall: return wild("call");
    case WildReturn: return wild("return");
    case WildJump: return wild("jump");
    case TooDeep: return "calls nest deeper than any stack could hold";
    case NoInstruction: return "a word that is no instruction was executed";
    }
    return faultCodeInWords(fault.code);
}

std::vector<std::string> effectsInWords(const engine::HistoryLine& line) {
    std::vector<std::string> words;
    if (line.earlier != 0)
        words.push_back(base::concat(line.earlier, line.earlier == 1 ? " earlier access" : " earlier accesses"));
    for (const engine::HistoryLine::Effect& effect : line.effects)
        words.push_back(effectInWords(effect));
    return words;
}

} // namespace dpucheck::rules
