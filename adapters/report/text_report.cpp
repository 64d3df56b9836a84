#include "adapters/report/text_report.h"

#include "adapters/report/excerpt.h"
#include "adapters/report/phrases.h"
#include "engine/text.h"

#include <algorithm>

namespace dpucheck {
namespace {

std::string_view colourOf(Severity severity) {
    if (severity == Severity::Error)
        return Palette::kRed;
    return severity == Severity::Warning ? Palette::kYellow : Palette::kCyan;
}

class FindingWriter {
public:
    explicit FindingWriter(const TextOptions& options) : project_(options.project), palette_(options.colour) {}

    std::string write(const Finding& finding) {
        const std::string_view colour = colourOf(finding.severity);
        std::vector<Mark> marks{{finding.location, finding.label, '^', colour}};
        for (const Finding::Related& related : finding.related) {
            if (related.location == finding.location && related.location.line != 0 && !finding.label.empty())
                marks.front().label += "; " + related.message;
            else
                marks.push_back({related.location, related.message, '-', Palette::kBlue});
        }
        Gutter gutter{palette_};
        for (const Mark& mark : marks)
            gutter.width = std::max(gutter.width, concat(std::max(mark.location.line, mark.location.endLine)).size());

        std::string out = palette_.paint(colour, concat(nameOf(finding.severity), '[', printable(finding.rule), ']'));
        out += concat(palette_.paint(Palette::kBold, concat(": ", printable(finding.message))), '\n');
        if (!sourceOf(finding.location) && !finding.location.file.empty())
            out += gutter.arrow(placePhrase(finding.location));
        out += excerpts(marks, gutter);
        for (const Mark& mark : marks)
            if (mark.underline != '^' && !sourceOf(mark.location))
                out += gutter.remark(mark.location.file.empty() ? concat("note: ", mark.label)
                                                                : concat(placePhrase(mark.location), ": ", mark.label));
        for (const auto phrase : {valuesPhrase, stackPhrase, countPhrase, firstPhrase})
            out += gutter.remark(phrase(finding));
        out += gutter.remark(history(finding));
        if (!finding.help.empty())
            out += gutter.remark(concat("help: ", finding.help));
        return out;
    }

private:
    /// Null if the location's line cannot be quoted.
    const SourceFile* sourceOf(const Location& location) {
        if (location.line == 0)
            return nullptr;
        const auto [entry, isNew] = files_.try_emplace(location.file);
        if (isNew)
            entry->second = SourceFile::read(project_ / location.file);
        return entry->second && location.line <= entry->second->lineCount() ? entry->second.get() : nullptr;
    }

    /// One for each file, in the order in which the marks name them.
    std::string excerpts(std::vector<Mark> marks, const Gutter& gutter) {
        std::erase_if(marks, [this](const Mark& mark) { return !sourceOf(mark.location); });
        std::string out;
        while (!marks.empty()) {
            const Location lead = marks.front().location;
            const auto inFile = [&](const Mark& mark) { return mark.location.file == lead.file; };
            std::vector<Mark> here;
            std::ranges::copy_if(marks, std::back_inserter(here), inFile);
            std::erase_if(marks, inFile);
            out += gutter.arrow(placePhrase(lead)) + excerpt(*sourceOf(lead), here, gutter);
        }
        return out;
    }

    std::string history(const Finding& finding) {
        std::string out = finding.history.empty() ? "" : "the lines that ran before, oldest first:";
        for (const Finding::Moment& moment : finding.history) {
            out += concat("\n  ", moment.location.file, ':', moment.location.line);
            if (const SourceFile* file = sourceOf(moment.location))
                out += concat("  ", file->text(file->codeOfLine(moment.location.line)));
            for (const std::string& effect : moment.effects)
                out += concat("\n      ", effect);
        }
        return out;
    }

    std::filesystem::path project_;
    Palette palette_;
    std::map<std::string, std::shared_ptr<const SourceFile>> files_;
};

} // namespace

std::string problemText(const Problem& problem, bool colour) {
    const Palette palette(colour);
    const std::string kind = problem.kind == Problem::Kind::Note ? palette.paint(Palette::kCyan, "note")
                                                                 : palette.paint(Palette::kRed, "error");
    return concat(kind, ": ", printable(problem.file), problem.file.empty() ? "" : ": ", printable(problem.message),
                  '\n');
}

std::string textReport(const Report& report, const TextOptions& options) {
    FindingWriter writer(options);
    std::string out;
    for (const Finding& finding : report.findings)
        out += concat(writer.write(finding), '\n');
    out += options.tables;
    if (options.problems && !report.problems.empty()) {
        for (const Problem& problem : report.problems)
            out += problemText(problem, options.colour);
        out += '\n';
    }
    const std::string_view colour = !report.complete()        ? Palette::kRed
                                    : report.findings.empty() ? Palette::kGreen
                                                              : Palette::kBold;
    return concat(out, Palette(options.colour).paint(colour, summaryPhrase(report)), '\n');
}

} // namespace dpucheck
