#include "debug/values/locations.h"

#include "debug/values/flow.h"

#include <dwarf.h>

namespace dpucheck::debug {
namespace {

using Operation = engine::Local::Operation;
using MaybeBits = std::optional<std::uint64_t>;

MaybeBits applied(unsigned atom, std::uint64_t left, std::uint64_t right) {
    switch (atom) {
    case DW_OP_plus: return left + right;
    case DW_OP_minus: return left - right;
    case DW_OP_mul: return left * right;
    case DW_OP_and: return left & right;
    case DW_OP_or: return left | right;
    case DW_OP_xor: return left ^ right;
    case DW_OP_shl: return left << (right & 63);
    case DW_OP_shr: return static_cast<std::uint32_t>(left) >> (right & 31);
    case DW_OP_shra: return static_cast<std::int32_t>(left) >> (right & 31);
    default: return std::nullopt;
    }
}

class PieceReader {
public:
    PieceReader(const View& view, const Frame& frame) : view_(view), frame_(frame) {}

    /// A part of a variable, or all of it.
    Datum read(std::span<const Operation> operations, std::uint32_t size) {
        Datum piece;
        if (operations.size() == 1 && operations[0].atom >= DW_OP_reg0 &&
            operations[0].atom < DW_OP_reg0 + frame_.registers.size()) {
            // A pair goes by its even register, which has the high half.
            const unsigned number = operations[0].atom - DW_OP_reg0;
            if (size == 8 && number % 2 == 0)
                piece.bytes.assign(frame_.registers[number + 1].begin(), frame_.registers[number + 1].end());
            piece.bytes.insert(piece.bytes.end(), frame_.registers[number].begin(), frame_.registers[number].end());
        } else if (!operations.empty()) {
            const bool isValue = operations.back().atom == DW_OP_stack_value;
            const MaybeBits top = run(operations.first(operations.size() - (isValue ? 1 : 0)));
            if (top && isValue)
                piece.bytes = datumOf(view_.types.integer(8, false), *top).bytes;
            else if (top)
                piece.home = {Home::Kind::Wram, static_cast<dpu::Address>(*top)};
        }
        piece.bytes.resize(piece.isInMemory() ? 0 : size);
        return piece;
    }

private:
    MaybeBits registerNamed(unsigned number) const {
        if (number == dpu::kStackPointer)
            return frame_.stackPointer;
        if (number >= frame_.registers.size())
            return std::nullopt;
        return bitsOf(view_, {.type = view_.types.integer(4, false),
                              .bytes = {frame_.registers[number].begin(), frame_.registers[number].end()}});
    }

    MaybeBits run(std::span<const Operation> operations) const {
        std::vector<std::uint64_t> stack;
        const auto pop = [&] {
            const std::uint64_t top = stack.back();
            stack.pop_back();
            return top;
        };
        for (const auto [atom, number] : operations) {
            MaybeBits result;
            if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31) {
                result = atom - DW_OP_lit0;
            } else if (atom >= DW_OP_const1u && atom <= DW_OP_consts) {
                result = number;
            } else if (atom == DW_OP_fbreg || (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)) {
                result = registerNamed(atom == DW_OP_fbreg ? dpu::kStackPointer : atom - DW_OP_breg0);
                result = result ? MaybeBits(*result + number) : result;
            } else if (stack.empty()) {
                return std::nullopt;
            } else if (atom == DW_OP_plus_uconst) {
                result = pop() + number;
            } else if (atom == DW_OP_not || atom == DW_OP_neg) {
                result = ~pop() + (atom == DW_OP_neg ? 1 : 0);
            } else if (atom == DW_OP_deref || atom == DW_OP_deref_size) {
                const engine::Type* word =
                    view_.types.integer(atom == DW_OP_deref ? 4 : std::clamp<std::uint64_t>(number, 1, 8), false);
                result = bitsOf(view_, {word, {Home::Kind::Wram, static_cast<dpu::Address>(pop())}});
            } else if (const std::uint64_t right = pop(); !stack.empty()) {
                result = applied(atom, pop(), right);
            }
            if (!result)
                return result;
            stack.push_back(*result);
        }
        return stack.empty() ? MaybeBits() : stack.back();
    }

    const View& view_;
    const Frame& frame_;
};

/// The register that an operation reads, if a callee is free to overwrite it.
std::optional<unsigned> scratchRegisterOf(const Operation& operation) {
    for (const unsigned first : {DW_OP_reg0, DW_OP_breg0})
        if (const unsigned number = operation.atom - first;
            number < kFirstSavedRegister || number == dpu::kReturnRegister)
            return number;
    return std::nullopt;
}

/// Compilers give a variable one register for a whole stretch of code, although a call in that stretch overwrites it.
/// From there on the variable is lost, unless a later round of a loop sets the register again.
bool isLostToCall(const View& view, const engine::Local& local, const engine::Local::Location& here, unsigned number,
                  dpu::Pc pc) {
    const engine::Code& code = *view.state.code();
    const auto isSame = [](const Operation& one, const Operation& other) {
        return one.atom == other.atom && one.number == other.number;
    };
    std::vector<engine::PcRange> stretch;
    std::vector<std::pair<dpu::Pc, bool>> pending; // With whether a new round has begun.
    for (const engine::Local::Location& location : local.locations)
        if (std::ranges::equal(location.operations, here.operations, isSame)) {
            stretch.push_back(location.range);
            for (dpu::Pc at = location.range.begin; at < location.range.end && at < code.size(); ++at)
                if (const dpu::Instruction& call = code.at(at).instruction;
                    call.opcode == dpu::Opcode::Call && call.destination != dpu::kNoRegister)
                    pending.emplace_back(at + 1, false);
        }
    for (std::set<std::pair<dpu::Pc, bool>> seen; !pending.empty();) {
        const std::pair<dpu::Pc, bool> place = pending.back();
        const dpu::Pc at = place.first;
        pending.pop_back();
        if (at >= code.size() || !seen.insert(place).second ||
            std::ranges::none_of(stretch, [&](engine::PcRange range) { return range.contains(at); }))
            continue;
        if (at == pc)
            return true;
        const dpu::Instruction& instruction = code.at(at).instruction;
        if (!place.second || (instruction.destination != number && instruction.lowDestination() != number))
            for (const dpu::Pc next : successorsOf(instruction, at))
                pending.emplace_back(next, place.second || next <= at);
    }
    return false;
}

} // namespace

Datum datumOf(const View& view, const Frame& frame, const engine::Local& local) {
    const auto location = std::ranges::find_if(
        local.locations, [&](const engine::Local::Location& one) { return one.range.contains(frame.pc); });
    const std::span operations =
        location != local.locations.end() ? std::span(location->operations) : std::span<const Operation>();
    const std::uint32_t size = std::min(local.size, dpu::kWramBytes);
    PieceReader reader(view, frame);
    Datum datum;
    if (std::ranges::count(operations, DW_OP_piece, &Operation::atom) == 0)
        datum = reader.read(operations, size);
    for (auto first = operations.begin(), last = first;
         (last = std::ranges::find(first, operations.end(), DW_OP_piece, &Operation::atom)) != operations.end();
         first = last + 1) {
        const std::uint32_t length = std::min<std::uint64_t>(last->number, size - datum.bytes.size());
        const Datum piece = reader.read({first, last}, length);
        for (std::uint32_t offset = 0; offset < length; ++offset)
            datum.bytes.push_back(piece.isInMemory() ? byteAt(view, {Home::Kind::Wram, piece.home.address + offset})
                                                     : piece.bytes[offset]);
    }
    datum.bytes.resize(datum.isInMemory() ? 0 : size);
    for (const Operation& operation : operations)
        if (const std::optional<unsigned> number = scratchRegisterOf(operation);
            number && isLostToCall(view, local, *location, *number, frame.pc))
            datum = {.bytes = std::vector<Byte>(size, {Byte::State::Overwritten})};
    datum.type = local.type;
    datum.local = &local;
    datum.pointsToMram = isDeclaredMramPointer(view, local.name, local.declared, *local.type);
    return datum;
}

} // namespace dpucheck::debug
