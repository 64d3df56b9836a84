#include "dpu/isa/isa_table.h"

#include "base/text.h"

#include <array>
#include <charconv>

namespace dpucheck::dpu {
namespace {

constexpr std::pair<std::string_view, std::string_view> kEmbedded[] = {
#include "isa_table.inc"
};

/// Removes and returns the text up to the next separator.
std::string_view take(std::string_view& text, char separator) {
    const std::string_view head = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(head.size() + 1, text.size()));
    return head;
}

std::uint64_t number(std::string_view text, int base = 10) {
    std::uint64_t value = 0;
    std::from_chars(text.data(), text.data() + text.size(), value, base);
    return value;
}

/// Rows keep their text and are taken apart only when their mask fits, which keeps start-up short.
struct Rows {
    struct Pattern {
        std::uint64_t mask, match;
    };
    struct Text {
        std::string_view mnemonic, form, rest;
    };
    std::vector<Pattern> patterns;
    std::vector<Text> texts;

    void add(std::string_view line) {
        const std::string_view mnemonic = take(line, '\t'), form = take(line, '\t');
        const std::uint64_t mask = number(take(line, '\t'), 16), match = number(take(line, '\t'), 16);
        patterns.push_back({mask, match});
        texts.push_back({mnemonic, form, line});
    }
};

struct Table {
    struct ConditionClass {
        std::string_view name;
        std::array<std::string_view, 64> conditions;
    };
    Rows forms, aliases;
    std::array<std::string_view, 32> registers;
    std::vector<ConditionClass> classes;

    Table() {
        for (std::string_view text = kEmbedded[0].second; !text.empty();) {
            std::string_view line = take(text, '\n');
            const std::string_view kind = take(line, '\t');
            if (kind == "insn") {
                forms.add(line);
            } else if (kind == "alias") {
                aliases.add(line);
            } else if (kind == "reg") {
                const std::uint64_t code = number(take(line, '\t'));
                registers.at(code) = take(line, '\t');
            } else if (kind == "cc") {
                const std::string_view name = take(line, '\t');
                if (classes.empty() || classes.back().name != name)
                    classes.push_back({name, {}});
                const std::uint64_t code = number(take(line, '\t'));
                classes.back().conditions.at(code) = take(line, '\t');
            }
        }
    }
};

const Table& table() {
    static const Table instance;
    return instance;
}

std::int64_t gather(std::uint64_t word, std::string_view bits, std::string_view type) {
    std::uint64_t value = 0;
    for (unsigned width = 0; !bits.empty() && bits != "-";) {
        std::string_view piece = take(bits, ',');
        if (piece == "_") {
            ++width;
            continue;
        }
        const std::uint64_t low = number(take(piece, '-')), count = piece.empty() ? 1 : number(piece) - low + 1;
        value |= (word >> low & ((1ULL << count) - 1)) << width;
        width += count;
    }
    const std::uint64_t signedWidth = type[0] == 's' ? number(type.substr(1)) : 0;
    if (signedWidth != 0 && value >> (signedWidth - 1) != 0)
        value -= 1ULL << signedWidth;
    return static_cast<std::int64_t>(value);
}

bool isValid(const Form::Operand& operand) {
    if (operand.type == "gpr" || operand.type == "sgpr")
        return operand.value < 24;
    if (operand.type == "pair")
        return operand.value < 24 && operand.value % 2 == 0;
    if (operand.type == "const")
        return operand.value >= 24;
    if (operand.type == "nzreg")
        return operand.value != 24;
    return !operand.type.starts_with("cc.") || !conditionName(operand).empty();
}

std::optional<Form> accept(const Rows::Text& row, std::uint64_t word) {
    std::string_view rest = row.rest;
    Form form{row.mnemonic, row.form, take(rest, '\t'), take(rest, '\t'), {}};
    form.operands.reserve(6);
    while (!rest.empty() && rest != "-") {
        std::string_view spec = take(rest, ' ');
        Form::Operand operand{take(spec, ':'), take(spec, ':'), take(spec, ':')};
        operand.value = gather(word, spec, operand.type);
        if (!isValid(operand))
            return std::nullopt;
        form.operands.push_back(operand);
    }
    return form;
}

/// The first row that accepts the word. An alias row has its base form where other rows have their family.
std::optional<Form> firstMatch(const Rows& rows, std::uint64_t word, std::string_view base = {}) {
    for (std::size_t i = 0; i < rows.patterns.size(); ++i) {
        if ((word & rows.patterns[i].mask) != rows.patterns[i].match)
            continue;
        auto form = accept(rows.texts[i], word);
        if (form && (base.empty() || form->family == base))
            return form;
    }
    return std::nullopt;
}

std::string spell(const Form::Operand& operand, std::uint64_t word) {
    const std::string_view type = operand.type;
    const bool baseIsZero = (word >> 34 & 31) == 24;
    if (operand.role == "target" || (operand.role == "slots" && baseIsZero))
        return base::hex((0x80000000 + 8 * operand.value) & 0xffffffff);
    if (operand.role == "slots")
        return base::hex(operand.value);
    if (type == "zero")
        return "zero";
    if (type == "endian")
        return operand.value != 0 ? "!big" : "!little";
    if (type.starts_with("cc."))
        return std::string(conditionName(operand));
    if (type == "pair")
        return base::concat('d', operand.value);
    if ((type == "sgpr" || type == "sreg") && operand.value < 24)
        return base::concat('s', operand.value);
    if (operand.role == "r" || operand.role == "w")
        return std::string(table().registers.at(operand.value));
    return base::concat(operand.value);
}

} // namespace

std::optional<Form> matchForm(std::uint64_t word) {
    return firstMatch(table().forms, word);
}

std::string_view conditionName(const Form::Operand& operand) {
    for (const Table::ConditionClass& candidate : table().classes)
        if (candidate.name == operand.type.substr(3))
            return candidate.conditions.at(operand.value);
    return {};
}

std::string disassemble(std::uint64_t word, bool aliases) {
    std::optional<Form> form = matchForm(word);
    if (!form)
        return "unknown";
    if (aliases)
        if (auto alias = firstMatch(table().aliases, word, base::concat(form->mnemonic, ':', form->form)))
            form = std::move(alias);
    std::string text(form->mnemonic);
    std::string_view separator = " ";
    for (const Form::Operand& operand : form->operands) {
        text += base::concat(separator, spell(operand, word));
        separator = ", ";
    }
    return text;
}

} // namespace dpucheck::dpu
