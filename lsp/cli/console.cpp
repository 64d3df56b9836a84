#include "cli/console.h"

#include "adapters/project_files.h"
#include "adapters/report/terminal.h"
#include "adapters/report/text_report.h"
#include "adapters/write_file.h"
#include "engine/text.h"

#include <cstdlib>
#include <map>
#include <unistd.h>

namespace dpucheck {
namespace {

constexpr std::size_t kMostRepeats = 3;

void toStandardError(const std::string& text) {
    writeToDescriptor(STDERR_FILENO, text);
}

/// The line of a mistake, and carets under its columns.
std::string excerpt(const Mistake& mistake, const Palette& palette) {
    std::string line;
    std::size_t indent = 0, carets = 0;
    for (const Glyph& glyph : glyphsOf(mistake.lineText)) {
        line += glyph.text;
        if (glyph.offset + 1 < mistake.column)
            indent += glyph.width;
        else if (glyph.offset + 1 < mistake.endColumn)
            carets += glyph.width;
    }
    const std::string number = concat(' ', mistake.line);
    return concat(palette.paint(Palette::kBlue, number + " |"), ' ', line, '\n',
                  palette.paint(Palette::kBlue, std::string(number.size(), ' ') + " |"), std::string(indent + 1, ' '),
                  palette.paint(Palette::kRed, std::string(std::max<std::size_t>(carets, 1), '^')), '\n');
}

} // namespace

bool takesEscapes(int descriptor) {
    const char* terminal = std::getenv("TERM");
    return isatty(descriptor) && !(terminal && std::string_view(terminal) == "dumb");
}

bool wantsColour(int descriptor) {
    const char* refused = std::getenv("NO_COLOR");
    return takesEscapes(descriptor) && !(refused && *refused);
}

void printOutput(std::string_view text) {
    if (const std::error_code error = writeToDescriptor(STDOUT_FILENO, text))
        throw Error(concat("cannot write to standard output: ", error.message()));
}

void printError(std::string_view message) {
    toStandardError(problemText({.message = std::string(message)}, wantsColour(STDERR_FILENO)));
}

void printProblems(std::span<const Problem> problems) {
    std::map<std::string_view, std::size_t> repeats;
    for (const Problem& problem : problems)
        ++repeats[problem.message];
    for (Problem problem : problems) {
        std::size_t& count = repeats.find(problem.message)->second;
        if (count == 0)
            continue;
        if (count > kMostRepeats) {
            problem.file += concat(" and ", counted(count - 1, "other file"));
            count = 0;
        }
        toStandardError(problemText(problem, wantsColour(STDERR_FILENO)));
    }
}

void printMistakes(std::span<const Mistake> mistakes) {
    const Palette palette(wantsColour(STDERR_FILENO));
    const ProjectFiles here(std::filesystem::current_path());
    for (const Mistake& mistake : mistakes) {
        std::string place = printable(here.display(here.root() / mistake.file));
        if (mistake.line != 0)
            place += concat(':', mistake.line, ':', mistake.column);
        toStandardError(concat(palette.paint(Palette::kBold, place + ':'), ' ', palette.paint(Palette::kRed, "error:"),
                               ' ', printable(mistake.message), '\n',
                               mistake.lineText.empty() ? "" : excerpt(mistake, palette)));
    }
}

} // namespace dpucheck
