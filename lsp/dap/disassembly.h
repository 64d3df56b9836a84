#pragma once

#include "dap/target.h"

namespace dpucheck::dap {

/// The program at the stop, or the run's first before any is loaded.
const check::Executable& shownExecutable(Target& target);
/// The instruction so many bytes after an address of the executable's. It may be outside the program.
std::int64_t slotAt(const std::string& reference, std::int64_t offset);
/// Answers `disassemble`. Throws Error.
Json disassemble(Target& target, const Json& arguments, int lineOrigin);

} // namespace dpucheck::dap
