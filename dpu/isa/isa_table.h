#pragma once

// Matches instruction words against isa-encodings.tsv, whose head explains the columns.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dpucheck::dpu {

struct Form {
    struct Operand {
        std::string_view name;
        std::string_view role;
        std::string_view type;
        std::int64_t value = 0;
    };

    std::string_view mnemonic;
    std::string_view form;
    std::string_view family;
    std::string_view flags;
    std::vector<Operand> operands;
};

/// The one form that accepts the word, if any.
std::optional<Form> matchForm(std::uint64_t word);

/// The name of the condition that an operand of a `cc.` type holds.
std::string_view conditionName(const Form::Operand& operand);

/// The word in assembly, or "unknown". With `aliases`, as the vendor's tools spell it.
std::string disassemble(std::uint64_t word, bool aliases = true);

} // namespace dpucheck::dpu
