#pragma once

#include "debug/values/frames.h"

namespace dpucheck::debug {

/// Carries out the DWARF expression that says where the local is. What that does not tell is optimised out.
Datum datumOf(const View& view, const Frame& frame, const engine::Local& local);

} // namespace dpucheck::debug
