#pragma once

#include <nlohmann/json_fwd.hpp>

namespace dpucheck::framing {

using Json = nlohmann::json;

/// The value at `path` below `json`; null if there is none.
const Json& member(const Json& json, std::initializer_list<const char*> path);

} // namespace dpucheck::framing
