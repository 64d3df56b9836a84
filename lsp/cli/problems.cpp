#include "cli/problems.h"

#include "base/text.h"

namespace dpucheck::problem {

Problem traceNeverAppeared(std::string trace) {
    return {Problem::Kind::Unchecked, std::move(trace), "it never appeared, so nothing was checked",
            Problem::Cause::NoTrace};
}

Problem sourceLeftOutOfCoverage(std::string source) {
    return {Problem::Kind::Note, std::move(source),
            "left out of the coverage, since genhtml could not open it; if it has moved, use --path-map",
            Problem::Cause::MissingSource};
}

Problem emptyCoverage(std::string file) {
    return {Problem::Kind::Note, std::move(file), "empty, since no program has line numbers; compile with -g",
            Problem::Cause::NoDebugInfo};
}

Problem shardWithoutStats(std::string report) {
    return {Problem::Kind::Unchecked, std::move(report), "this report has no `stats`; check each shard with --stats",
            Problem::Cause::NoStats};
}

Problem noShardHasTrace() {
    return {Problem::Kind::Unchecked, "", "no report holds a checked trace; name the report of every shard",
            Problem::Cause::NoTrace};
}

} // namespace dpucheck::problem
