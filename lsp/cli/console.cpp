#include "cli/console.h"

#include "adapters/project_files.h"
#include "adapters/report/text/terminal.h"
#include "adapters/report/text/text_report.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/outlet.h"

#include <cstdlib>
#include <map>
#include <unistd.h>

namespace dpucheck::cli {
namespace {

constexpr std::size_t kMostRepeats = 3;

/// The line of a mistake, and carets under its columns.
std::string excerpt(const rules::Mistake& mistake, const adapters::Palette& palette) {
    std::string line;
    std::size_t indent = 0, carets = 0;
    for (const adapters::Glyph& glyph : adapters::glyphsOf(mistake.lineText)) {
        line += glyph.text;
        if (glyph.offset + 1 < mistake.column)
            indent += glyph.width;
        else if (glyph.offset + 1 < mistake.endColumn)
            carets += glyph.width;
    }
    const std::string number = base::concat(' ', mistake.line);
    return base::concat(
        palette.paint(adapters::Palette::kBlue, number + " |"), ' ', line, '\n',
        palette.paint(adapters::Palette::kBlue, std::string(number.size(), ' ') + " |"), std::string(indent + 1, ' '),
        palette.paint(adapters::Palette::kRed, std::string(std::max<std::size_t>(carets, 1), '^')), '\n');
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
    toStandardError(""); // What a run has shown comes first.
    if (const std::error_code error = Outlet::of(STDOUT_FILENO).write(text))
        throw base::Error(base::concat("cannot write to standard output: ",
                                       error == std::errc::timed_out ? "nobody reads it" : error.message()));
}

void toStandardError(std::string_view text) {
    Outlet::of(STDERR_FILENO).write(text);
}

void printError(std::string_view message) {
    toStandardError(adapters::problemText({.message = std::string(message)}, wantsColour(STDERR_FILENO)));
}

void printProblems(std::span<const rules::Problem> problems) {
    const auto isOfWholeFile = [](const rules::Problem& one) { return !one.file.empty() && one.lineInFile == 0; };
    std::map<std::string_view, std::size_t> repeats;
    for (const rules::Problem& problem : problems)
        repeats[problem.message] += isOfWholeFile(problem) ? 1 : 0;
    for (rules::Problem problem : problems) {
        std::size_t& count = repeats.find(problem.message)->second;
        if (count == 0 && isOfWholeFile(problem))
            continue;
        if (count > kMostRepeats && isOfWholeFile(problem)) {
            problem.file += base::concat(" and ", base::counted(count - 1, "other file"));
            count = 0;
        }
        toStandardError(adapters::problemText(problem, wantsColour(STDERR_FILENO)));
    }
}

void printMistakes(std::span<const rules::Mistake> mistakes) {
    const adapters::Palette palette(wantsColour(STDERR_FILENO));
    const adapters::ProjectFiles here(std::filesystem::current_path());
    for (const rules::Mistake& mistake : mistakes) {
        std::string place = adapters::printable(here.display(here.root() / mistake.file));
        if (mistake.line != 0)
            place += base::concat(':', mistake.line, ':', mistake.column);
        toStandardError(base::concat(palette.paint(adapters::Palette::kBold, place + ':'), ' ',
                                     palette.paint(adapters::Palette::kRed, "error:"), ' ',
                                     adapters::printable(mistake.message), '\n',
                                     mistake.lineText.empty() ? "" : excerpt(mistake, palette)));
    }
}

} // namespace dpucheck::cli
