#pragma once

#include "simulator/host/image.h"

#include <filesystem>

namespace dpucheck::adapters {

/// What the simulator loads. Throws Error, which does not repeat the path, for anything but a sound DPU executable.
simulator::Image readImage(const std::filesystem::path& file);

} // namespace dpucheck::adapters
