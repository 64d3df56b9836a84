#pragma once

#include "dap/source_lines.h"
#include "debug/host/whole_run.h"
#include "framing/json.h"

#include <nlohmann/json.hpp>

namespace dpucheck::dap {

using framing::Json;

/// The files of a run as the editor knows them. One that was edited since is offered as it was then.
class Sources {
public:
    /// The first three must outlive it. An editor remembers copies by their number, so those of `earlier` are not
    /// reused.
    Sources(const adapters::ProjectFiles& project, const debug::WholeRun& run, const debug::Timeline& timeline,
            const Sources* earlier)
        : project_(project), run_(run), timeline_(timeline),
          firstReference_(earlier ? earlier->firstReference_ + earlier->copies_.size() : 1) {
        if (earlier)
            unsaved_ = earlier->unsaved_;
    }

    /// Of another DPU of the same run.
    void keepCopiesOf(const Sources& sibling) {
        firstReference_ = sibling.firstReference_;
        copies_ = sibling.copies_;
    }
    /// By their paths, the texts that the editor has in place of the files'. Throws Error.
    void setUnsaved(const Json& texts);
    Json jsonOf(const std::string& file, const std::shared_ptr<const std::string>& text);
    /// Throws Error, like the next.
    const std::string& contentOf(std::size_t reference) const { return *copyWith(reference).text; }
    SourceLines linesOf(const Json& source) const;

private:
    struct Copy {
        std::string file;
        std::shared_ptr<const std::string> text;
    };

    const Copy& copyWith(std::size_t reference) const;
    /// Null if it is gone.
    std::shared_ptr<const std::string> presentTextOf(const std::string& file) const;
    /// The file that the source stands for, with its text in the run.
    Copy originOf(const Json& source) const;

    const adapters::ProjectFiles& project_;
    const debug::WholeRun& run_;
    const debug::Timeline& timeline_;
    std::size_t firstReference_;
    std::vector<Copy> copies_;
    std::map<std::filesystem::path, std::string> unsaved_;
};

/// The line of a scope of the user's; line 0 for any other.
rules::Location locationOf(const check::Executable& executable, const engine::Scope* scope);

} // namespace dpucheck::dap
