#pragma once

#include "simulator/host/recorded_dpu.h"

namespace dpucheck::simulator {

/// The text for what the runtime's `printf` has put in its buffer. The bytes may be anything.
std::string textOfLog(std::string_view bytes);

/// Fetches the log as a host does. Throws Refusal.
std::string readLog(RecordedDpu& dpu, const Image& image);

} // namespace dpucheck::simulator
