#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace dpucheck::adapters {

/// One character of a line, as a terminal may safely show it.
struct Glyph {
    std::size_t offset = 0; ///< Of its first byte in the line.
    std::string text;
    unsigned width = 1;
};

/// Tabs become spaces; control characters, direction overrides and invalid UTF-8 become visible stand-ins.
std::vector<Glyph> glyphsOf(std::string_view line);

/// `text` on one line, with nothing that a terminal would act on.
std::string printable(std::string_view text);

/// The ANSI colours of a report, or none.
class Palette {
public:
    static constexpr std::string_view kBold = "1";
    static constexpr std::string_view kRed = "1;31";
    static constexpr std::string_view kGreen = "1;32";
    static constexpr std::string_view kYellow = "1;33";
    static constexpr std::string_view kBlue = "1;34";
    static constexpr std::string_view kCyan = "1;36";

    explicit Palette(bool enabled) : enabled_(enabled) {}
    std::string paint(std::string_view colour, std::string_view text) const;

private:
    bool enabled_;
};

} // namespace dpucheck::adapters
