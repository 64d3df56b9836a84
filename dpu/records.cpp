#include "dpu/records.h"

namespace dpucheck::dpu {
namespace {

/// By the first byte of a record. In format 4 that is the kind itself.
constexpr std::array kKindsOfFormat1{RecordKind::Execute,  RecordKind::Ignored,   RecordKind::HostInstruction,
                                     RecordKind::Transfer, RecordKind::IramWrite, RecordKind::Path,
                                     RecordKind::Event,    RecordKind::Prelude};

/// One of format 1's host instructions: a fixed word, with the bits of an operand scattered over it.
struct HostForm {
    struct Piece {
        unsigned inOperand, width, inWord;
    };

    std::uint64_t word;
    std::array<Piece, 8> pieces;

    std::optional<std::uint32_t> operandOf(std::uint64_t instruction) const {
        std::uint64_t operand = 0;
        for (const Piece& piece : pieces) {
            const std::uint64_t mask = (std::uint64_t{1} << piece.width) - 1;
            operand |= (instruction >> piece.inWord & mask) << piece.inOperand;
            instruction &= ~(mask << piece.inWord);
        }
        return instruction == word ? std::optional<std::uint32_t>(operand) : std::nullopt;
    }
};
constexpr HostForm kHostStore{
    0x7c6044000000,
    {{{0, 4, 20}, {4, 3, 39}, {7, 1, 24}, {8, 1, 15}, {9, 1, 14}, {10, 1, 13}, {11, 1, 12}, {12, 12, 0}}}};
constexpr HostForm kHostLoad{0x706344000000,
                             {{{0, 4, 20}, {4, 4, 16}, {8, 1, 15}, {9, 1, 14}, {10, 1, 13}, {11, 1, 12}, {12, 12, 0}}}};
constexpr HostForm kHostBoot{0x7de320000000, {{{0, 4, 20}, {4, 4, 16}}}};

} // namespace

std::optional<TraceFormat> formatOf(RecordView first) {
    const auto number = static_cast<unsigned>(field::kPreludeValue.of(first));
    for (const unsigned format : {1U, kTraceFormat})
        if (kindOf(first, format) == RecordKind::Prelude && field::kPreludeKey.of(first) == 0)
            return TraceFormat{number, number == format};
    return std::nullopt;
}

std::optional<RecordKind> kindOf(RecordView record, unsigned format) {
    const auto number = std::to_integer<std::size_t>(record[0]);
    if (format == 1)
        return number < kKindsOfFormat1.size() ? std::optional(kKindsOfFormat1[number]) : std::nullopt;
    const auto kind = static_cast<RecordKind>(number);
    return kind <= RecordKind::Ignored ? std::optional(kind) : std::nullopt;
}

Record recordOf(RecordKind kind, std::initializer_list<std::pair<Field, std::uint64_t>> fields) {
    Record record{static_cast<std::byte>(kind)};
    for (const auto& [field, value] : fields)
        std::memcpy(&record[field.offset], &value, field.bytes);
    return record;
}

HostInstruction hostInstructionOf(std::uint64_t word) {
    using enum HostInstruction::Kind;
    for (const auto& [kind, form] : {std::pair(Store, &kHostStore), {Load, &kHostLoad}, {Boot, &kHostBoot}})
        if (const std::optional<std::uint32_t> operand = form->operandOf(word))
            return {kind, *operand};
    return {};
}

} // namespace dpucheck::dpu
