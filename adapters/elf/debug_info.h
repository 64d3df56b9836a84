#pragma once

#include "adapters/elf/elf_file.h"

namespace dpucheck::adapters {

/// Adds what DWARF says to a program that has its code and symbols. Code that it does not describe gets no scopes.
void readDebugInfo(const ElfFile& elf, engine::Program& program);

engine::Function* functionStartingAt(engine::Program& program, std::uint64_t address);

} // namespace dpucheck::adapters
