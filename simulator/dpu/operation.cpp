#include "simulator/dpu/operation.h"

#include "dpu/isa/isa_table.h"
#include "simulator/dpu/handlers.h"

#include <bit>
#include <map>
#include <utility>

namespace dpucheck::simulator {
namespace {

using Variant = Operation::Variant;

Variant variantOf(std::string_view mnemonic) {
    using enum Operation::Variant;
    static const std::map<std::string_view, Variant> byName = {
        {"clo", LeadingOnes},     {"cls", LeadingSigns},     {"cao", AllOnes},          {"time_cfg", ConfigureCounter},
        {"clr_run", ClearRunBit}, {"ldma_dbg", DebugMemory}, {"sdma_dbg", DebugMemory},
    };
    const std::string_view name = mnemonic.substr(0, mnemonic.find('.'));
    if (name.starts_with("mul_") && name != "mul_step")
        return name[4] == 's' ? (name[7] == 's' ? SignedBoth : SignedLeft) : (name[7] == 's' ? SignedRight : Plain);
    const auto found = byName.find(name);
    return found == byName.end() ? Plain : found->second;
}

std::uint32_t registersOf(const dpu::Form& form, std::string_view role) {
    std::uint32_t set = 0;
    for (const dpu::Form::Operand& operand : form.operands)
        if (operand.role == role && operand.type != "zero" && operand.value < dpu::kZeroRegister)
            set |= (operand.type == "pair" ? 3U : 1U) << operand.value;
    return set;
}

/// To fetch two registers of one bank while a third is being written takes two turns.
std::uint32_t stallersOf(std::uint32_t registers) {
    for (const std::uint32_t bank : {0x555555U, 0xaaaaaaU})
        if (std::popcount(registers & bank) > 1)
            return bank & ~registers;
    return 0;
}

/// Whether the first operation loads what one of the next few stores to, outside the tasklet's frame.
bool beginsUpdate(std::span<const Operation> operations) {
    constexpr std::size_t kReach = 8;
    const Operation& load = operations.front();
    if (load.opcode != dpu::Opcode::Load || load.left.reg == dpu::kStackPointer)
        return false;
    return std::ranges::any_of(operations.first(std::min(kReach, operations.size())), [&](const Operation& store) {
        return store.opcode == dpu::Opcode::Store && store.left.reg == load.left.reg && store.offset == load.offset;
    });
}

std::uint8_t handlerOf(const Operation& operation) {
    const auto* found = std::ranges::find_if(kHandlers, [&](const Handler& handler) {
        return handler.isKnown() && handler.opcode == operation.opcode && handler.use == operation.conditionUse &&
               handler.isWide == operation.pair && (handler.hasLeftImmediate() || operation.left.immediate == 0) &&
               handler.facts >= operation.condition.facts() && handler.flagsWritten() == operation.flagsWritten &&
               (!handler.accesses() || handler.size == operation.size) &&
               (!handler.hasResult() || operation.written != 0);
    });
    const bool hasOwn = found != kHandlers.end() && !operation.safePointer && !operation.bigEndian;
    return hasOwn ? static_cast<std::uint8_t>(found - kHandlers.begin()) : std::uint8_t{kGeneralHandler};
}

bool followsPlainly(const Operation& next, const Operation& before) {
    return next.handler != kGeneralHandler && !next.startsSlice && (before.written & next.stalledBy) == 0;
}

} // namespace

Operation::Operation(std::uint64_t word) : Instruction(dpu::decode(word)), encoding(word) {
    const std::optional<dpu::Form> form = dpu::matchForm(word);
    if (!form)
        return;
    variant = variantOf(form->mnemonic);
    low = lowDestination();
    high = pair ? destination : dpu::kNoRegister;
    // Four shift-and-add forms write the zero flag although the table says that they do not.
    flagsWritten = (writesZero || form->family == "shiftadd" ? kZeroFlag : 0) | (writesCarry ? kCarryFlag : 0);
    written = registersOf(*form, "w");
    stalledBy = stallersOf(registersOf(*form, "r"));
    for (const dpu::Form::Operand& operand : form->operands)
        if (operand.role == "jump" || operand.role == "set")
            condition = Condition(dpu::conditionName(operand));
    if (opcode == dpu::Opcode::Stop)
        ra = dpu::kIdRegister;
    if (safePointer && isComputation() && right.immediate > 0xffff)
        right.immediate |= 0xffff0000;
    startsSlice = (opcode >= dpu::Opcode::ReadMram && opcode <= dpu::Opcode::RunBit) || opcode == dpu::Opcode::Time;
    handler = handlerOf(*this);
}

Code::Code(std::span<const std::uint64_t> words, const std::vector<bool>& isRuntimes)
    : size_(words.size()), operations_(words.size() + 1) {
    for (std::size_t slot = 0; slot < words.size(); ++slot) {
        write(slot, words[slot]);
        if (slot >= isRuntimes.size() || !isRuntimes[slot])
            operations_[slot].account = Accounts::ofInstruction(slot);
    }
    for (std::size_t slot = 0; slot < words.size(); ++slot)
        if (beginsUpdate(std::span(operations_).subspan(slot)))
            operations_[slot].variant = Variant::BeginsUpdate;
    link();
}

void Code::link() {
    for (std::size_t slot = 0; slot < size_; ++slot) {
        Operation& operation = operations_[slot];
        if (const Operation& next = operations_[slot + 1]; followsPlainly(next, operation))
            operation.links.onward = next.handler;
        if (const Operation& target = operations()[operation.target]; followsPlainly(target, operation)) {
            operation.links.onJump = target.handler;
            operation.links.leap = static_cast<std::int32_t>((&target - &operation) * sizeof(Operation));
        }
    }
    isLinked_ = true;
}

void Code::write(dpu::Pc slot, std::uint64_t word) {
    if (std::exchange(isLinked_, false))
        for (Operation& operation : operations_)
            operation.links = {};
    operations_.resize(std::max<std::size_t>(operations_.size(), slot + 2));
    Operation& operation = operations_[slot] = Operation(word);
    operation.slot = slot;
    if (slot == dpu::kIramSlots - 1) // The next slot is the first.
        operation.handler = kGeneralHandler;
}

} // namespace dpucheck::simulator
