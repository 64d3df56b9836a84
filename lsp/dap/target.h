#pragma once

#include "debug/control/debugger.h"
#include "debug/time/open_run.h"
#include "framing/json.h"

#include <nlohmann/json.hpp>

namespace dpucheck::dap {

using framing::Json;

/// The run that a `launch` names, and its files as the editor knows them.
class Target {
public:
    /// Throws Error.
    Target(const Json& arguments, const std::stop_token& stop);

    debug::Timeline& timeline() const { return *run_.timeline; }
    debug::Debugger& debugger() { return *debugger_; }
    /// What the user should know before the first stop.
    std::string introduction() const;

    /// A file that was edited since the run is offered as it was then.
    Json sourceOf(const std::string& file, const std::shared_ptr<const std::string>& text);
    /// The name that reports have for a source of the editor's. Throws Error if its lines are not those of the run.
    std::string fileOf(const Json& source) const;
    const std::string& contentOf(std::size_t reference) const;

private:
    struct Copy {
        std::string file;
        std::shared_ptr<const std::string> text;
    };

    bool isEdited(const std::string& file, const std::string& text) const;

    std::shared_ptr<const adapters::ProjectFiles> project_;
    debug::OpenedRun run_;
    std::optional<debug::Debugger> debugger_;
    std::vector<Copy> copies_;
};

} // namespace dpucheck::dap
