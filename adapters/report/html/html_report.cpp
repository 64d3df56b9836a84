#include "adapters/report/html/html_report.h"

#include "adapters/report/html/markup.h"
#include "adapters/report/phrases.h"
#include "adapters/report/text/stats_report.h"
#include "adapters/report/text/time_report.h"
#include "adapters/source/syntax/source_file.h"
#include "base/text.h"

#include <cmath>

namespace dpucheck::adapters {
namespace {

constexpr std::pair<std::string_view, std::string_view> kStyles[] = {
#include "page_style.inc"
};

/// What the page shows of one file.
struct Listing {
    std::shared_ptr<const std::string> text;
    std::multimap<std::uint32_t, const rules::Finding*> findings;
    std::map<std::uint32_t, std::uint64_t> cycles;
};

std::string linesInHtml(std::string_view text) {
    std::string out;
    for (std::size_t end = 0; end != std::string_view::npos;
         text.remove_prefix(end == std::string_view::npos ? 0 : end + 1)) {
        end = text.find('\n');
        out += inHtml(text.substr(0, end)) + (end == std::string_view::npos ? "" : "\n");
    }
    return out;
}

std::string labelOf(const rules::Finding& finding) {
    return base::concat("<b>", rules::nameOf(finding.severity), '[', inHtml(finding.rule), "]</b> ");
}

std::string cardOf(const rules::Finding& finding) {
    return base::concat("<div class=\"finding ", rules::nameOf(finding.severity), "\">", labelOf(finding),
                        linesInHtml(detailsPhrase(finding)), "</div>");
}

std::string markedLine(std::string_view line, const rules::Finding* finding) {
    const auto inCode = [](std::string_view code) {
        std::string spaced;
        for (const char byte : code)
            spaced += byte == '\t' ? "    " : std::string(1, byte);
        return inHtml(spaced);
    };
    if (!finding || finding->location.column == 0 || finding->location.column > line.size())
        return inCode(line);
    const rules::Location& at = finding->location;
    const std::size_t begin = at.column - 1, end = at.endLine == at.line
                                                       ? std::clamp<std::size_t>(at.endColumn - 1, begin, line.size())
                                                       : line.size();
    return base::concat(inCode(line.substr(0, begin)), "<mark class=", rules::nameOf(finding->severity), '>',
                        inCode(line.substr(begin, end - begin)), "</mark>", inCode(line.substr(end)));
}

class Page {
public:
    Page(const rules::Report& report, const std::filesystem::path& project)
        : report_(report), time_(report.profile.time) {
        for (const auto& [place, cycles] : time_.lines)
            if (place.line != 0)
                listings_[place.file].cycles[place.line] = cycles.total();
        for (const rules::Finding& finding : report.findings) {
            if (finding.location.line == 0)
                continue;
            Listing& listing = listings_[finding.location.file];
            listing.findings.emplace(finding.location.line, &finding);
            listing.text = listing.text ? listing.text : finding.location.text;
        }
        for (auto& [name, listing] : listings_) {
            if (const auto file = report.profile.files.find(name); !listing.text && file != report.profile.files.end())
                listing.text = file->second.text;
            // A merged report may be a stranger's, and must not bring just any file into the page.
            const std::filesystem::path path = std::filesystem::path(name).lexically_normal();
            if (!listing.text && path.is_relative() && *path.begin() != "..")
                if (const auto file = SourceFile::read(project / path))
                    listing.text = file->text();
        }
        std::erase_if(listings_, [](const auto& entry) { return !entry.second.text; });
    }

    std::string text() const {
        std::string out = base::concat(
            "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=viewport content=\"width=device-width\">\n"
            "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
            "<title>dpucheck report</title>\n<style>\n",
            kStyles[0].second, "</style>\n<h1>dpucheck report</h1>\n<p>", inHtml(summaryPhrase(report_)), "</p>\n");
        for (const rules::Problem& problem : report_.problems)
            out += base::concat("<p class=", rules::nameOf(problem.severity()), "><b>", problem.title(), "</b> ",
                                inHtml(problem.line()), "</p>\n");
        if (const std::string leads = leadsPhrase(report_); !leads.empty())
            out += base::concat("<p class=info><b>note</b> ", inHtml(leads), "</p>\n");
        out += section("Findings", findings()) + section("Time", time());
        out += section("Tasklets of DPU " + time_.timelineDpu, timelinePicture(time_));
        std::string maps, sources;
        for (const auto& [path, program] : report_.profile.programs)
            if (!program.mram.empty())
                maps += base::concat("<h3>", inHtml(path), "</h3>", htmlTable(mramTable(program)));
        for (const auto& [name, listing] : listings_)
            sources += source(name, listing);
        return out + section("MRAM", maps) + section("Source", sources);
    }

private:
    static std::string section(const std::string& title, const std::string& body) {
        return body.empty() ? "" : base::concat("<h2>", inHtml(title), "</h2>\n", body);
    }

    std::string anchorOf(const std::string& file, std::uint32_t line) const {
        return base::concat('f', std::distance(listings_.begin(), listings_.find(file)), '-', line);
    }

    std::string findings() const {
        std::string out;
        for (const rules::Finding& finding : report_.findings) {
            const rules::Location& at = finding.location;
            if (!listings_.contains(at.file) || at.line == 0)
                out += base::concat("<p>", inHtml(placePhrase(finding.nearestFile())), "</p>", cardOf(finding));
            else
                out += base::concat("<p class=", rules::nameOf(finding.severity), '>', labelOf(finding), "<a href=#",
                                    anchorOf(at.file, at.line), '>', inHtml(placePhrase(at)), "</a> ",
                                    inHtml(finding.message), "</p>\n");
        }
        return out;
    }

    std::string time() const {
        if (time_.empty())
            return report_.profile.empty()
                       ? ""
                       : "<p>There is no estimate, which takes the built-in simulator and no seed.</p>\n";
        std::string out = base::concat("<p>At ", time_.megahertz, " MHz, ", timePhrase(time_), ".</p>\n");
        for (const auto& [title, table] : timeTables(time_))
            if (!table.rows().empty())
                out += base::concat("<h3>", title, "</h3>", title == "DPUs" ? balancePicture(time_) : "",
                                    htmlTable(table));
        return out;
    }

    std::string source(const std::string& name, const Listing& listing) const {
        constexpr std::uint32_t kLongestWhole = 1000, kContext = 6;
        constexpr double kDarkestShade = 55;
        const SourceFile file(listing.text);
        const auto isNear = [&](const auto& marked, std::uint32_t line) {
            return marked.lower_bound(line - std::min(line, kContext)) != marked.upper_bound(line + kContext);
        };
        std::string out = base::concat("<h3>", inHtml(name), "</h3><div class=scroll><table class=source>");
        for (std::uint32_t line = 1; line <= file.lineCount(); ++line) {
            if ((file.lineCount() > kLongestWhole || listing.cycles.empty()) && !isNear(listing.findings, line) &&
                !isNear(listing.cycles, line))
                continue;
            const std::uint64_t cycles = listing.cycles.contains(line) ? listing.cycles.at(line) : 0;
            const double share =
                static_cast<double>(cycles) / static_cast<double>(std::max<std::uint64_t>(time_.cycles, 1));
            const auto [first, last] = listing.findings.equal_range(line);
            out += base::concat("\n<tr id=", anchorOf(name, line),
                                " style=\"--shade:", std::lround(kDarkestShade * std::sqrt(share)), "%\"><td>",
                                share >= 0.001 ? percentPhrase(cycles, time_.cycles) : "", "<td>", line, "<td>",
                                markedLine(file.text(file.line(line)), first != last ? first->second : nullptr));
            for (auto finding = first; finding != last; ++finding)
                out += "<tr><td><td><td>" + cardOf(*finding->second);
        }
        return out + "</table></div>\n";
    }

    const rules::Report& report_;
    const rules::RunTime& time_;
    std::map<std::string, Listing> listings_;
};

} // namespace

std::string htmlReport(const rules::Report& report, const std::filesystem::path& project) {
    return Page(report, project).text();
}

} // namespace dpucheck::adapters
