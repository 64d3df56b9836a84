#pragma once

#include "engine/program/program.h"

#include <filesystem>
#include <memory>

namespace dpucheck::adapters {

/// Throws Error, which does not repeat the path, for anything but a DPU executable with symbols. Thread-safe.
std::unique_ptr<engine::Program> readProgram(const std::filesystem::path& file, std::string name = "");

/// Only the instruction words, by pc, which is much cheaper. Throws as above, but needs no symbols.
std::vector<std::uint64_t> readCode(const std::filesystem::path& file);

} // namespace dpucheck::adapters
