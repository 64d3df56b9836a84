#pragma once

#include "simulator/host/image.h"

#include <functional>

namespace dpucheck::simulator {

/// The text for what the runtime's `printf` has put in its buffer. The bytes may be anything.
std::string textOfLog(std::string_view bytes);

/// Fetches the log as a host does, by copies that `read` makes. Throws Refusal.
std::string readLog(const dpu::Chip& chip, const Image& image,
                    const std::function<std::string(const dpu::Span&)>& read);

} // namespace dpucheck::simulator
