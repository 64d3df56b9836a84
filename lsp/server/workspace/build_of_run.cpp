#include "server/workspace/build_of_run.h"

#include "base/file_state.h"
#include "server/text/paths.h"

#include <algorithm>

namespace dpucheck::server {

namespace fs = std::filesystem;

BuildOfRun::BuildOfRun(const check::KeptRun& run) {
    const adapters::RunRecord::Contents& contents = run.record().contents;
    if (std::error_code ignored; !contents.traces.empty())
        time_ = fs::last_write_time(run.folder() / contents.traces.front().file, ignored);
    for (const adapters::RunRecord::File& program : contents.programs)
        programs_[resolved(run.placeOf(program.name))].insert(program.kept);
    for (const adapters::RunRecord::File& source : contents.sources)
        sources_[resolved(run.placeOf(source.name))].insert(source.kept);
}

bool BuildOfRun::replaces(const BuildOfRun& older) const {
    const auto covers = [](const Files& now, const Files& before) {
        return !before.empty() &&
               std::ranges::all_of(before, [&](const auto& file) { return now.contains(file.first); });
    };
    const auto differ = [](const Files& now, const Files& before) {
        return std::ranges::any_of(
            before, [&](const auto& file) { return now.contains(file.first) && now.at(file.first) != file.second; });
    };
    return time_ > older.time_ && (covers(programs_, older.programs_) || covers(sources_, older.sources_)) &&
           (differ(programs_, older.programs_) || differ(sources_, older.sources_));
}

std::vector<fs::path> BuildOfRun::programs() const {
    std::vector<fs::path> files;
    files.reserve(programs_.size());
    for (const auto& [file, copies] : programs_)
        files.push_back(file);
    return files;
}

std::vector<fs::path> BuildOfRun::rebuilt() const {
    std::vector<fs::path> files;
    for (const auto& [file, copies] : programs_)
        if (const std::optional<std::string> now = base::readFile(file, std::size_t{1} << 28);
            now && !copies.contains(adapters::keptNameOf(*now)))
            files.push_back(file);
    return files;
}

} // namespace dpucheck::server
