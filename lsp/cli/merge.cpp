#include "cli/merge.h"

#include "adapters/project_files.h"
#include "adapters/report/json_reader.h"
#include "adapters/report/json_report.h"
#include "base/error.h"
#include "base/text.h"
#include "cli/origins.h"
#include "cli/problems.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>

namespace dpucheck::cli {
namespace {

namespace fs = std::filesystem;

/// A verdict on a whole run, which one shard cannot give.
bool saysNothingRan(const rules::Problem& problem) {
    return problem.cause == rules::Problem::Cause::NothingRan;
}

/// With the project that it is of. Its names are made relative to `project`.
std::pair<rules::Report, fs::path> readShard(const std::string& file, const fs::path& project) {
    std::ifstream stream(file, std::ios::binary);
    if (std::error_code error; !stream || fs::is_directory(file, error))
        throw base::Error("cannot be read; check that it exists and is a readable file");
    try {
        adapters::ReportOrigin origin;
        rules::Report shard = adapters::readJsonReport(stream, origin);
        const adapters::ProjectFiles here(project);
        const fs::path there = projectOfShard(shard, origin, file, project);
        if (there != project)
            shard.rename([&](const std::string& name) { return here.display(there / name); });
        return {std::move(shard), there};
    } catch (const base::Error& error) {
        throw base::Error(base::concat(error.what(), "; write each shard's report with --oneshot --format json"));
    }
}

/// The same for two reports of one shard. Reports that name no DPU can be equal though their shards differ.
std::string shardIdentity(const rules::Report& shard, const std::string& file) {
    if (!shard.dpus.empty() ||
        std::ranges::any_of(shard.findings, [](const rules::Finding& one) { return !one.dpus.empty(); }))
        return adapters::jsonReport(shard);
    std::error_code error;
    const fs::path real = fs::canonical(file, error);
    return error ? file : real.string();
}

} // namespace

rules::Report mergeReports(std::span<const std::string> files, const fs::path& project, bool needsProfile) {
    rules::Report sum;
    bool profiled = true;
    std::map<std::string, std::string> seen;
    for (const std::string& file : files) {
        try {
            auto [shard, shardProject] = readShard(file, project);
            if (const auto [earlier, isNew] = seen.emplace(shardProject.native() + shardIdentity(shard, file), file);
                !isNew)
                throw base::Error(base::concat("this is the same shard as ", earlier->second,
                                               "; name each report once, and give each shard traces of its own"));
            if (shard.traces != 0 && shard.profile.empty()) {
                profiled = false;
                if (needsProfile)
                    shard.problems.push_back(problem::shardWithoutStats(file));
            }
            sum.absorb(std::move(shard));
        } catch (const base::Error& error) {
            sum.absorb({.problems = {{.file = file, .message = error.what()}}});
        }
    }
    if (!profiled)
        sum.profile = {};
    const auto isOtherFailure = [](const rules::Problem& problem) {
        return problem.kind != rules::Problem::Kind::Note && !saysNothingRan(problem);
    };
    if (sum.traces != 0 || std::ranges::any_of(sum.problems, isOtherFailure))
        std::erase_if(sum.problems, saysNothingRan);
    else if (sum.complete())
        sum.absorb({.problems = {problem::noShardHasTrace()}});
    sum.conclude();
    return sum;
}

} // namespace dpucheck::cli
