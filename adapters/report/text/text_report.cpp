#include "adapters/report/text/text_report.h"

#include "adapters/report/phrases.h"
#include "adapters/report/text/excerpt.h"
#include "base/text.h"

#include <algorithm>

namespace dpucheck::adapters {
namespace {

std::string_view colourOf(rules::Severity severity) {
    if (severity == rules::Severity::Error)
        return Palette::kRed;
    return severity == rules::Severity::Warning ? Palette::kYellow : Palette::kCyan;
}

std::string titleOf(const rules::Finding& finding, const Palette& palette) {
    return palette.paint(colourOf(finding.severity),
                         base::concat(rules::nameOf(finding.severity), '[', printable(finding.rule), ']'));
}

class FindingWriter {
public:
    explicit FindingWriter(const TextOptions& options) : project_(options.project), palette_(options.colour) {}

    std::string write(const rules::Finding& finding) {
        const std::string_view colour = colourOf(finding.severity);
        std::vector<Mark> marks{{finding.location, finding.label, '^', colour}};
        for (const rules::Finding::Related& related : finding.related) {
            if (related.location == finding.location && related.location.line != 0 && !finding.label.empty())
                marks.front().label += "; " + related.message;
            else
                marks.push_back({related.location, related.message, '-', Palette::kBlue});
        }
        Gutter gutter{palette_};
        for (const Mark& mark : marks)
            gutter.width =
                std::max(gutter.width, base::concat(std::max(mark.location.line, mark.location.endLine)).size());

        std::string out = titleOf(finding, palette_);
        out += base::concat(palette_.paint(Palette::kBold, base::concat(": ", printable(finding.message))), '\n');
        if (!sourceOf(finding.location) && !finding.location.file.empty())
            out += gutter.arrow(placePhrase(finding.location));
        out += excerpts(marks, gutter);
        for (const Mark& mark : marks)
            if (mark.underline != '^' && !sourceOf(mark.location))
                out += gutter.remark(mark.location.file.empty()
                                         ? base::concat("note: ", mark.label)
                                         : base::concat(placePhrase(mark.location), ": ", mark.label));
        for (const auto phrase : {valuesPhrase, stackPhrase, countPhrase, firstPhrase, hostPhrase, schedulePhrase})
            out += gutter.remark(phrase(finding));
        out += gutter.remark(history(finding));
        if (!finding.help.empty())
            out += gutter.remark(base::concat("help: ", finding.help));
        return out;
    }

private:
    /// Null if the location's line cannot be quoted.
    const SourceFile* sourceOf(const rules::Location& location) {
        if (location.line == 0)
            return nullptr;
        const auto [entry, isNew] = files_.try_emplace({location.file, location.text.get()});
        if (isNew)
            entry->second = location.text ? std::make_shared<SourceFile>(location.text)
                                          : SourceFile::read(project_ / location.file);
        return entry->second && location.line <= entry->second->lineCount() ? entry->second.get() : nullptr;
    }

    /// One for each file, in the order in which the marks name them.
    std::string excerpts(std::vector<Mark> marks, const Gutter& gutter) {
        std::erase_if(marks, [this](const Mark& mark) { return !sourceOf(mark.location); });
        std::string out;
        while (!marks.empty()) {
            const rules::Location lead = marks.front().location;
            const auto inFile = [&](const Mark& mark) { return mark.location.file == lead.file; };
            std::vector<Mark> here;
            std::ranges::copy_if(marks, std::back_inserter(here), inFile);
            std::erase_if(marks, inFile);
            out += gutter.arrow(placePhrase(lead)) + excerpt(*sourceOf(lead), here, gutter);
        }
        return out;
    }

    std::string history(const rules::Finding& finding) {
        std::string out = finding.history.empty() ? "" : "the lines that ran before, oldest first:";
        for (const rules::Finding::Moment& moment : finding.history) {
            out += base::concat("\n  ", moment.location.file, ':', moment.location.line);
            if (const SourceFile* file = sourceOf(moment.location))
                out += base::concat("  ", file->text(file->codeOfLine(moment.location.line)));
            for (const std::string& effect : moment.effects)
                out += base::concat("\n      ", effect);
        }
        return out;
    }

    std::filesystem::path project_;
    Palette palette_;
    std::map<std::pair<std::string, const std::string*>, std::shared_ptr<const SourceFile>> files_;
};

} // namespace

std::string announcementText(const rules::Finding& finding, bool colour) {
    const std::string place = printable(placePhrase(finding.location));
    return base::concat("found ", titleOf(finding, Palette(colour)), place.empty() ? "" : " at ", place, ": ",
                        printable(finding.message), '\n');
}

std::string problemText(const rules::Problem& problem, bool colour) {
    const Palette palette(colour);
    const std::string kind = palette.paint(colourOf(problem.severity()), problem.title());
    return base::concat(kind, ": ", printable(problem.place()), problem.file.empty() ? "" : ": ",
                        printable(problem.message), '\n');
}

std::string textReport(const rules::Report& report, const TextOptions& options) {
    FindingWriter writer(options);
    std::string out;
    for (const rules::Finding& finding : report.findings)
        out += base::concat(writer.write(finding), '\n');
    out += options.tables;
    if (options.problems && !report.problems.empty()) {
        for (const rules::Problem& problem : report.problems)
            out += problemText(problem, options.colour);
        if (const std::string leads = leadsPhrase(report); !leads.empty())
            out += problemText({rules::Problem::Kind::Note, "", leads}, options.colour);
        out += '\n';
    }
    if (!options.summary)
        return out;
    const std::string_view colour = !report.complete()        ? Palette::kRed
                                    : report.findings.empty() ? Palette::kGreen
                                                              : Palette::kBold;
    return base::concat(out, Palette(options.colour).paint(colour, summaryPhrase(report)), '\n');
}

} // namespace dpucheck::adapters
