#pragma once

#include "adapters/source/program_sources.h"
#include "check/nearest_configs.h"

#include <mutex>

namespace dpucheck::check {

class Profiler;

/// A program with its sources, and the config that judges it.
struct Executable {
    /// `tree` must outlive it.
    Executable(const adapters::SourceTree& tree, NearestConfigs& configs, std::unique_ptr<const engine::Program> code,
               std::filesystem::path file, std::shared_ptr<const adapters::KeptSources> kept);

    /// How that config names a file that reports call `name`.
    std::string nameInConfig(const std::string& name) const;
    /// Made on first use. Thread-safe.
    const Profiler& profiler() const;

    const adapters::ProjectFiles& project;
    std::filesystem::path path;
    std::unique_ptr<const engine::Program> program;
    adapters::ProgramSources sources;
    engine::SourceEvidence evidence;
    std::shared_ptr<const rules::Config> config;

private:
    mutable std::mutex mutex_;
    mutable std::shared_ptr<const Profiler> profiler_;
};

} // namespace dpucheck::check
