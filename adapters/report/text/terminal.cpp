#include "adapters/report/text/terminal.h"

#include "base/text.h"

#include <clocale>
#include <cwchar>

namespace dpucheck::adapters {
namespace {

constexpr unsigned kTabWidth = 4;
constexpr wchar_t kByteOrderMark = 0xfeff;
constexpr std::string_view kStandIn = "\xef\xbf\xbd";

/// Makes this thread decode UTF-8, whatever the user's locale is.
class Utf8Locale {
public:
    Utf8Locale() {
        static const auto utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
        previous_ = uselocale(utf8);
    }
    Utf8Locale(const Utf8Locale&) = delete;
    Utf8Locale& operator=(const Utf8Locale&) = delete;
    ~Utf8Locale() { uselocale(previous_); }

private:
    locale_t previous_;
};

bool changesDirection(wchar_t character) {
    return (character >= 0x202a && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
}

} // namespace

std::vector<Glyph> glyphsOf(std::string_view line) {
    const Utf8Locale locale;
    std::vector<Glyph> glyphs;
    unsigned column = 0;
    for (std::size_t at = 0; at < line.size();) {
        std::mbstate_t state{};
        wchar_t character = 0;
        const std::size_t decoded = std::mbrtowc(&character, line.data() + at, line.size() - at, &state);
        const bool valid = decoded != 0 && decoded <= line.size() - at;
        const std::size_t length = valid ? decoded : 1;
        Glyph glyph{at, std::string(kStandIn), 1};
        if (line[at] == '\t') {
            glyph.width = kTabWidth - column % kTabWidth;
            glyph.text.assign(glyph.width, ' ');
        } else if (valid && character == kByteOrderMark) {
            glyph = {at, "", 0};
        } else if (valid && wcwidth(character) >= 0 && !changesDirection(character)) {
            glyph = {at, std::string(line.substr(at, length)), static_cast<unsigned>(wcwidth(character))};
        }
        column += glyph.width;
        at += length;
        glyphs.push_back(std::move(glyph));
    }
    return glyphs;
}

std::string printable(std::string_view text) {
    std::string out;
    for (const Glyph& glyph : glyphsOf(text))
        base::appendTo(out, text[glyph.offset] == '\n' ? std::string_view(" ") : glyph.text);
    return out;
}

std::string Palette::paint(std::string_view colour, std::string_view text) const {
    return enabled_ && !text.empty() ? base::concat("\x1b[", colour, 'm', text, "\x1b[0m") : std::string(text);
}

} // namespace dpucheck::adapters
