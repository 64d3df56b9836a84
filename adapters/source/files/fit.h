#pragma once

#include "adapters/source/syntax/source_file.h"
#include "engine/program/program.h"

#include <set>

namespace dpucheck::adapters {

/// How a file compares with what the debug information says of it. DWARF 4 has no checksums and file times mean
/// nothing after a checkout, so this goes by content.
struct Fit {
    std::string misfit;     ///< The first disagreement, in words; empty if there is none.
    bool unrelated = false; ///< It lacks most of the declared names, so it is another file of the same name.
};

using Lines = std::set<std::uint32_t>;

/// `recorded` is an entry of Program::files. The columns of `excused` lines are not compared.
Fit fitOf(const SourceFile& file, const engine::Program& program, const std::string& recorded,
          const Lines& excused = {});

struct Realigned {
    std::shared_ptr<const SourceFile> file;
    Lines changed; ///< The few whose code is no longer in its columns, so that they say nothing of what was compiled.
};

/// The file with blank lines in the place of some that were deleted since the build, such as comments, so that it fits
/// again. It has no file unless it is clear where they were.
Realigned withDeletedLines(const SourceFile& file, const engine::Program& program, const std::string& recorded);

} // namespace dpucheck::adapters
