#pragma once

#include "base/file_state.h"
#include "dap/sources.h"
#include "debug/control/debugger.h"
#include "debug/time/open_run.h"

namespace dpucheck::dap {

/// The run that a `launch` names.
class Target {
public:
    /// Throws Error.
    Target(const Json& arguments, const Target* earlier, const std::stop_token& stop);

    debug::Timeline& timeline() const { return *run_.timeline; }
    debug::Debugger& debugger() { return *debugger_; }
    /// What the user should know before the first stop.
    std::string introduction() const;
    Sources& sources() { return *sources_; }
    /// Whether another run has taken the place of this one since it was opened.
    bool isReplaced() const;
    /// A text for the console, with the paths before line numbers as an editor can follow them.
    std::string withLinks(const std::string& text) const;

private:
    std::filesystem::path here_;
    std::map<std::filesystem::path, std::optional<base::FileStamp>> stamps_;
    std::shared_ptr<const adapters::ProjectFiles> project_;
    debug::OpenedRun run_;
    std::optional<debug::Debugger> debugger_;
    std::optional<Sources> sources_;
};

} // namespace dpucheck::dap
