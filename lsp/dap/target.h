#pragma once

#include "base/file_state.h"
#include "dap/sources.h"
#include "debug/control/debugger.h"

namespace dpucheck::dap {

/// The run that a `launch` names, with one of its DPUs open.
class Target {
public:
    /// Throws Error.
    Target(const Json& arguments, const Target* earlier, const std::stop_token& stop);
    /// Another DPU of the same run.
    Target(const Target& sibling, std::string_view dpu, const std::stop_token& stop);

    const debug::WholeRun& run() const { return *run_; }
    const debug::WholeRun::Dpu& dpu() const { return *dpu_; }
    /// The answer to `dpucheck/dpus`.
    Json listDpus() const;
    debug::Timeline& timeline() const { return *timeline_; }
    debug::Debugger& debugger() { return *debugger_; }
    /// What the user should know before the first stop.
    std::string introduction() const;
    Sources& sources() { return *sources_; }
    /// Whether another run has taken the place of this one since it was opened.
    bool isReplaced() const;
    /// A text for the console, with the paths before line numbers as an editor can follow them.
    std::string withLinks(const std::string& text) const;

private:
    void open(const debug::WholeRun::Dpu& dpu, const Target* earlier, const std::stop_token& stop);

    std::filesystem::path here_;
    std::map<std::filesystem::path, std::optional<base::FileStamp>> stamps_;
    std::shared_ptr<const adapters::ProjectFiles> project_;
    std::shared_ptr<const debug::WholeRun> run_;
    const debug::WholeRun::Dpu* dpu_ = nullptr;
    std::unique_ptr<debug::Timeline> timeline_;
    std::optional<debug::Debugger> debugger_;
    std::optional<Sources> sources_;
};

} // namespace dpucheck::dap
