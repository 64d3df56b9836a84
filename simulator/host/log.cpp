// An entry of the log is conversions back to back, a NUL, and then their arguments without padding.

#include "simulator/host/log.h"

#include "base/text.h"
#include "dpu/runtime/names.h"
#include "simulator/host/copies.h"
#include "simulator/host/refusal.h"

#include <bit>
#include <cstdio>
#include <cstring>

namespace dpucheck::simulator {
namespace {

constexpr std::size_t kMostDigits = 3; ///< Of a width or a precision.

std::string_view takeBytes(std::string_view& from, std::size_t size) {
    const std::string_view taken = from.substr(0, size);
    from.remove_prefix(taken.size());
    return taken;
}

std::string_view takeAnyOf(std::string_view& from, std::string_view letters) {
    return takeBytes(from, from.find_first_not_of(letters));
}

std::string_view takeString(std::string_view& from) {
    const std::string_view text = takeBytes(from, from.find('\0'));
    takeBytes(from, 1);
    return text;
}

std::uint64_t takeNumber(std::string_view& from, std::size_t size) {
    std::uint64_t number = 0;
    takeBytes(from, size).copy(reinterpret_cast<char*>(&number), size);
    return number;
}

template <typename Argument>
std::string printed(const std::string& format, Argument argument) {
    std::string text(std::max(std::snprintf(nullptr, 0, format.c_str(), argument), 0), '\0');
    std::snprintf(text.data(), text.size() + 1, format.c_str(), argument);
    return text;
}

/// Takes one conversion, after its `%`. The C library sees only a format that is built here.
std::string converted(std::string_view& conversions, std::string_view& arguments) {
    const std::string_view whole = conversions;
    std::string format = base::concat('%', takeAnyOf(conversions, "-+ #0").substr(0, 8));
    format += takeAnyOf(conversions, "0123456789").substr(0, kMostDigits);
    if (!takeAnyOf(conversions, ".").empty())
        format += base::concat('.', takeAnyOf(conversions, "0123456789").substr(0, kMostDigits));
    const bool isLong = !takeAnyOf(conversions, "l").empty();
    const char letter = static_cast<char>(takeNumber(conversions, 1));
    const auto isOneOf = [&](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };

    if (letter == 's')
        return printed(format + 's', std::string(takeString(arguments)).c_str());
    if (letter == 'c')
        return printed(format + 'c', static_cast<int>(takeNumber(arguments, 1)));
    if (isOneOf("eEfFgG"))
        return printed(format + letter, std::bit_cast<double>(takeNumber(arguments, 8)));
    if (isOneOf("diuoxX") && isLong)
        return printed(base::concat(format, "ll", letter), static_cast<unsigned long long>(takeNumber(arguments, 8)));
    const auto word = static_cast<unsigned>(takeNumber(arguments, 4));
    if (isOneOf("diuoxX"))
        return printed(format + letter, word);
    if (isOneOf("hjt") && conversions.starts_with("%s")) {
        // The DPU takes a length modifier for the end of the conversion, and sends the rest of that as text.
        const bool isByte = letter == 'h' && arguments.starts_with('h');
        const std::string_view rest = arguments.substr(isByte ? 1 : 0, 1);
        if (rest.find_first_of("diuoxX") == 0) {
            takeBytes(arguments, isByte ? 2 : 1);
            return printed(base::concat(format, isByte ? "hh" : letter == 'h' ? "h" : "", rest), word);
        }
    }
    if (letter == 'p')
        return base::hex(word);
    if (letter != 'b')
        return base::concat('%', whole.substr(0, whole.size() - conversions.size()));
    std::string bits;
    for (unsigned bit = 0; bit < 32; ++bit)
        bits += (word >> bit & 1) != 0 ? '1' : '0';
    return bits;
}

} // namespace

std::string textOfLog(std::string_view bytes) {
    std::string text;
    for (takeBytes(bytes, bytes.find('%')); !bytes.empty(); takeBytes(bytes, bytes.find('%'))) {
        for (std::string_view conversions = takeString(bytes); !conversions.empty();) {
            text += takeBytes(conversions, conversions.find('%'));
            if (!takeBytes(conversions, 1).empty())
                text += converted(conversions, bytes);
        }
    }
    return text;
}

std::string readLog(const dpu::Chip& chip, const Image& image,
                    const std::function<std::string(const dpu::Span&)>& read) {
    const auto fetch = [&](std::string_view name, std::span<std::byte> into) {
        const auto hidden = image.hiddenSymbols.find(name);
        const Symbol* symbol = hidden == image.hiddenSymbols.end() ? image.find(name) : &hidden->second;
        if (!symbol)
            throw Refusal(wire::kNoLog, "a read of the log of a program that never calls printf");
        read(spanOfCopy(chip, *symbol, name, 0, into.size(), false))
            .copy(reinterpret_cast<char*>(into.data()), into.size());
    };
    struct {
        std::uint32_t used = 0, wrapped = 0;
    } state;
    fetch(dpu::name::kLogState, std::as_writable_bytes(std::span(&state, 1)));
    const Symbol* buffer = image.find(dpu::name::kLog);
    if (buffer && state.wrapped != 0)
        throw Refusal(wire::kLogOverflow, base::concat("a read of a log that has overflowed its ", buffer->size,
                                                       " bytes; print less, or enlarge it with STDOUT_BUFFER_INIT"));
    if (state.used > std::min(buffer ? buffer->size : 0, dpu::kMramBytes))
        throw Refusal(wire::kBadLog, "a read of a log whose state the program has overwritten");
    std::string bytes(dpu::roundedUpTo8(state.used), '\0');
    if (!bytes.empty())
        fetch(dpu::name::kLog, std::as_writable_bytes(std::span(bytes)));
    return textOfLog(std::string_view(bytes).substr(0, state.used));
}

} // namespace dpucheck::simulator
