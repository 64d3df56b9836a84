#include "cli/authoring/test_cases.h"

#include "adapters/project_files.h"
#include "base/error.h"
#include "check/check.h"

#include <algorithm>

namespace dpucheck::cli {
namespace {

namespace fs = std::filesystem;

bool isUnder(const fs::path& path, const fs::path& folder) {
    return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

/// The nearest folder above `file` that `wanted` accepts, going no higher than `top`.
template <typename Predicate>
fs::path nearestFolder(const fs::path& file, const fs::path& top, Predicate wanted) {
    fs::path folder = isUnder(file, top) ? file.parent_path() : top;
    while (folder != top && !wanted(folder))
        folder = folder.parent_path();
    return folder;
}

class CaseFinder {
public:
    CaseFinder(const fs::path& top, const std::optional<fs::path>& config) : top_(top), config_(config), files_(top) {
        for (const fs::path& file : files_.all())
            if (isSourceName(file))
                for (fs::path above = file.parent_path(); above != top_; above = above.parent_path())
                    withSources_.insert(above);
    }

    TestSuite find() {
        for (const fs::path& file : files_.all())
            if (check::isTraceName(file))
                caseOfTrace_[file] = caseOf(file, top_);
        std::vector<fs::path> configs;
        if (config_)
            configs = {*config_};
        else
            std::ranges::copy_if(files_.all(), std::back_inserter(configs), [](const fs::path& file) {
                return rules::isConfigName(file) && rules::findConfig(file.parent_path()) == file;
            });
        std::ranges::sort(configs, {}, &fs::path::parent_path); // An inner config has the last word.
        for (const fs::path& file : configs)
            useNamedTraces(*load(file).config, config_ ? top_ : file.parent_path());

        TestSuite suite;
        for (const auto& [trace, folder] : caseOfTrace_)
            suite.cases[folder].runs[trace.parent_path()].push_back(trace);
        for (auto& [folder, testCase] : suite.cases) {
            const std::optional<fs::path> file = config_ ? config_ : rules::findConfig(folder);
            testCase.loaded = file ? load(*file) : rules::loadConfig(std::nullopt, folder);
        }
        for (const fs::path& file : files_.all())
            if (isSourceName(file))
                addLabels(file, suite);
        return suite;
    }

private:
    fs::path caseOf(const fs::path& trace, const fs::path& top) const {
        return nearestFolder(trace, top, [&](const fs::path& folder) { return withSources_.contains(folder); });
    }

    const rules::ConfigResult& load(const fs::path& file) {
        const auto [entry, isNew] = loaded_.try_emplace(file);
        if (isNew)
            entry->second = rules::loadConfig(file, top_);
        return entry->second;
    }

    /// A config's `traces` replace those found in `folder`. Unless they span several cases, `folder` is their case.
    void useNamedTraces(const rules::Config& config, const fs::path& folder) {
        if (config.traces.empty())
            return;
        std::erase_if(caseOfTrace_, [&](const auto& entry) { return isUnder(entry.first, folder); });
        check::TraceList list;
        list.addConfigured(config, files_);
        if (!list.problems.empty())
            throw base::Error(list.problems.front().line());
        const std::vector<fs::path> traces(list.files.begin(), list.files.end());
        const bool oneCase = std::ranges::all_of(
            traces, [&](const fs::path& trace) { return caseOf(trace, folder) == caseOf(traces.front(), folder); });
        for (const fs::path& trace : traces)
            caseOfTrace_[trace] = oneCase ? folder : caseOf(trace, folder);
    }

    void addLabels(const fs::path& source, TestSuite& suite) const {
        std::vector<Label> labels = readLabels(source);
        const auto owner = suite.cases.find(
            nearestFolder(source, top_, [&](const fs::path& folder) { return suite.cases.contains(folder); }));
        if (owner != suite.cases.end())
            std::ranges::move(labels, std::back_inserter(owner->second.labels));
        else if (!labels.empty())
            suite.untested.push_back(source);
    }

    fs::path top_;
    std::optional<fs::path> config_;
    adapters::ProjectFiles files_;
    std::set<fs::path> withSources_;
    std::map<fs::path, fs::path> caseOfTrace_;
    std::map<fs::path, rules::ConfigResult> loaded_;
};

} // namespace

TestSuite findTestCases(const fs::path& folder, const std::optional<fs::path>& config) {
    return CaseFinder(folder, config).find();
}

} // namespace dpucheck::cli
