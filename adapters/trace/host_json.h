#pragma once

// The host's stacks and buffers, as the files of a kept run have them.

#include "engine/host_events.h"

#include <nlohmann/json.hpp>

namespace dpucheck::adapters {

using HostJson = nlohmann::ordered_json;

HostJson jsonOfStack(const engine::HostStack& stack);
HostJson jsonOfBuffer(const engine::HostBuffer& buffer);
/// Both throw HostJson::exception. The first gives null for null.
engine::SharedStack stackIn(const HostJson& json);
engine::HostBuffer bufferIn(const HostJson& json);

std::string textOf(const HostJson& json);

} // namespace dpucheck::adapters
