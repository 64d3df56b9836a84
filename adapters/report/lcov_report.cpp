#include "adapters/report/lcov_report.h"

#include "adapters/report/text/terminal.h"
#include "base/text.h"

namespace dpucheck::adapters {
namespace {

std::string lcovRecord(const std::string& path, rules::Profile::OfFile file) {
    std::string declared, entered, lines;
    std::size_t functionsRun = 0;
    for (const auto& [function, count] : file.entries) {
        const std::string name = printable(function.second);
        declared += base::concat("FN:", function.first, ',', name, '\n');
        entered += base::concat("FNDA:", count, ',', name, '\n');
        // lcov 2 wants a count for the function's own line, on which an inlined one has no code.
        if (std::uint64_t& ofLine = file.lines[function.first]; ofLine == 0)
            ofLine = count;
        functionsRun += count != 0 ? 1 : 0;
    }
    for (const auto& [line, count] : file.lines)
        lines += base::concat("DA:", line, ',', count, '\n');
    return base::concat("TN:\nSF:", path, '\n', declared, entered, "FNF:", file.entries.size(), "\nFNH:", functionsRun,
                        '\n', lines, "LF:", file.lines.size(), "\nLH:", file.linesRun(), "\nend_of_record\n");
}

} // namespace

LcovReport lcovReport(const rules::Profile& profile, const std::filesystem::path& project) {
    LcovReport report;
    for (const auto& [name, file] : profile.files) {
        if (file.lines.empty())
            continue;
        const std::string path = (project / name).lexically_normal();
        std::error_code error;
        // The format has no way to write a line break in a name.
        if (std::filesystem::is_regular_file(path, error) && path.find_first_of("\r\n") == std::string::npos)
            report.text += lcovRecord(path, file);
        else
            report.leftOut.push_back(name);
    }
    return report;
}

} // namespace dpucheck::adapters
