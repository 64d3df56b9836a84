#include "dpu/isa/instruction.h"

#include "dpu/isa/isa_table.h"

#include <algorithm>
#include <unordered_map>

namespace dpucheck::dpu {
namespace {

Opcode opcodeOf(std::string_view mnemonic, std::string_view family) {
    using enum Opcode;
    // clang-format off
    static const std::unordered_map<std::string_view, Opcode> byMnemonic = {
        {"add", Add}, {"addc", AddCarry}, {"sub", Sub}, {"subc", SubCarry}, {"rsub", Sub}, {"rsubc", SubCarry},
        {"and", And}, {"andn", AndNot}, {"nand", Nand}, {"or", Or}, {"orn", OrNot}, {"nor", Nor}, {"xor", Xor},
        {"nxor", Nxor}, {"lsl", ShiftLeft}, {"lsr", ShiftRight}, {"asr", ShiftArithmetic}, {"rol", RotateLeft},
        {"ror", RotateRight}, {"lsl1", ShiftLeftOnes}, {"lsr1", ShiftRightOnes}, {"lslx", LostLeft},
        {"lsrx", LostRight}, {"lsl1x", LostLeftOnes}, {"lsr1x", LostRightOnes}, {"lsl_add", ShiftLeftAdd},
        {"lsl_sub", ShiftLeftSub}, {"lsr_add", ShiftRightAdd}, {"rol_add", RotateLeftAdd}, {"cmpb4", CompareBytes},
        {"sats", Saturate}, {"hash", Hash}, {"mul_step", MulStep}, {"div_step", DivStep}, {"movd", MovePair},
        {"swapd", SwapPair}, {"ldma", ReadMram}, {"ldma_dbg", ReadMram}, {"sdma", WriteMram},
        {"sdma_dbg", WriteMram}, {"ldmai", LoadIram}, {"acquire", Acquire}, {"release", Release}, {"boot", Boot},
        {"resume", Resume}, {"stop", Stop}, {"clr_run", RunBit}, {"read_run", RunBit},
    };
    static const std::unordered_map<std::string_view, Opcode> byFamily = {
        {"mul", Multiply}, {"count", Count}, {"extend", Extend}, {"time", Time}, {"load", Load}, {"store", Store},
        {"call", Call}, {"fault", Fault}, {"nop", Nop},
    };
    // clang-format on
    const auto found = byMnemonic.find(mnemonic);
    return found != byMnemonic.end() ? found->second : byFamily.at(family);
}

void readCondition(Instruction& instruction, std::string_view name) {
    using enum Test;
    // clang-format off
    static const std::unordered_map<std::string_view, Test> tests = {
        {"true", Constant}, {"false", Constant}, {"z", Zero}, {"nz", Zero}, {"pl", Sign}, {"mi", Sign},
        {"e", Parity}, {"o", Parity}, {"sz", SourceZero}, {"snz", SourceZero}, {"spl", SourceSign},
        {"smi", SourceSign}, {"se", SourceParity}, {"so", SourceParity}, {"c", Carry}, {"nc", Carry},
        {"ov", Overflow}, {"nov", Overflow}, {"ltu", BelowUnsigned}, {"geu", BelowUnsigned}, {"leu", AboveUnsigned},
        {"gtu", AboveUnsigned}, {"lts", BelowSigned}, {"ges", BelowSigned}, {"les", AboveSigned},
        {"gts", AboveSigned}, {"xz", WideZero}, {"xnz", WideZero}, {"xleu", WideUnsigned}, {"xgtu", WideUnsigned},
        {"xles", WideSigned}, {"xgts", WideSigned}, {"sh32", ShiftCount}, {"nsh32", ShiftCount}, {"max", Result},
        {"nmax", Result}, {"small", SmallFactors}, {"large", SmallFactors},
    };
    // clang-format on
    if (const auto found = tests.find(name); found != tests.end()) {
        instruction.test = found->second;
    } else { // nc5 to nc14
        instruction.test = CarryInto;
        instruction.testedBit = std::stoi(std::string(name.substr(2)));
    }
}

void readOperands(Instruction& instruction, const Form& form) {
    Instruction::Source* next = &instruction.left;
    const bool shiftsOwnSource = form.family == "shiftadd" || form.family == "step";
    for (const Form::Operand& operand : form.operands) {
        const auto value = static_cast<std::uint32_t>(operand.value);
        instruction.pair |= operand.type == "pair";
        if (operand.role == "w") {
            instruction.destination = operand.type == "zero" ? kNoRegister : value;
        } else if (operand.name == "shift" && shiftsOwnSource) {
            instruction.shift = value;
        } else if (operand.role == "r" || operand.role == "imm") {
            *next = operand.role == "r" ? Instruction::Source{static_cast<std::uint8_t>(value), 0}
                                        : Instruction::Source{kZeroRegister, value};
            next = &instruction.right;
            if (operand.name == "ra" || operand.name == "sa")
                instruction.ra = value;
            instruction.safePointer |= operand.name == "sa";
        } else if (operand.role == "target") {
            instruction.target = value % kIramSlots;
        } else if (operand.role == "jump" || operand.role == "set") {
            instruction.conditionUse = operand.role == "jump" ? Instruction::Use::Jump : Instruction::Use::Set;
            readCondition(instruction, conditionName(operand));
        } else if (operand.role == "order") {
            instruction.bigEndian = value != 0;
        } else if (operand.role != "never") {
            instruction.offset = static_cast<std::int32_t>(value);
        }
    }
}

std::uint8_t sizeOfLetter(char letter) {
    return 1 << std::string_view("bhwd").find(letter);
}

Instruction decodeAnew(std::uint64_t word) {
    Instruction instruction;
    const std::optional<Form> form = matchForm(word);
    if (!form)
        return instruction;
    const std::string_view name = form->mnemonic.substr(0, form->mnemonic.find('.'));
    instruction.opcode = opcodeOf(name, form->family);
    instruction.signExtend = form->mnemonic.ends_with(".s");
    instruction.writesZero = form->flags.find('Z') != std::string_view::npos;
    instruction.writesCarry = form->flags.find('C') != std::string_view::npos;
    readOperands(instruction, *form);

    if (name.starts_with("rsub")) {
        std::swap(instruction.left, instruction.right);
    } else if (instruction.opcode == Opcode::Load || instruction.opcode == Opcode::Store) {
        instruction.size = sizeOfLetter(name[1]);
        instruction.isSigned = name.ends_with('s');
        if (name.ends_with("_id"))
            instruction.right.reg = kIdRegister;
    } else if (instruction.opcode == Opcode::Extend) {
        instruction.size = sizeOfLetter(name[4]);
        instruction.isSigned = name[3] == 's';
    } else if (instruction.opcode == Opcode::Multiply) {
        instruction.leftByte = name[5] == 'h' ? 1 : 0;
        instruction.rightByte = name[8] == 'h' ? 1 : 0;
        instruction.isSigned = name[4] == 's' || name[7] == 's';
    }
    return instruction;
}

} // namespace

Instruction decode(std::uint64_t word) {
    // Several layers ask for each word of a program, and the table is slow to search.
    constexpr std::size_t kMostRemembered = 16384;
    thread_local std::unordered_map<std::uint64_t, Instruction> known;
    if (const auto found = known.find(word); found != known.end())
        return found->second;
    if (known.size() == kMostRemembered)
        known.clear();
    return known[word] = decodeAnew(word);
}

bool isLoadedFrom(std::span<const std::uint64_t> loaded, std::span<const std::uint64_t> built) {
    const auto isReturn = [](const Instruction& jump) {
        return jump.opcode == Opcode::Call && jump.destination == kNoRegister && jump.left.reg == kReturnRegister;
    };
    return std::ranges::equal(loaded, built, [&](std::uint64_t now, std::uint64_t before) {
        if (now == before)
            return true;
        const Instruction call = decode(before), patch = decode(now);
        // The profiler's detour is a store and a return.
        if (isReturn(call) && patch.opcode == Opcode::Call && patch.left.reg == kZeroRegister) {
            const std::size_t detour = patch.offset + patch.right.immediate;
            return detour + 1 < built.size() && decode(built[detour]).opcode == Opcode::Store &&
                   isReturn(decode(built[detour + 1]));
        }
        return call.opcode == Opcode::Call && call.destination == kReturnRegister &&
               (patch.opcode == Opcode::Nop || (patch.opcode == Opcode::Store && patch.left.reg > kIdRegister));
    });
}

} // namespace dpucheck::dpu
