#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace dpucheck::base {

/// Of the ASCII letters.
std::string lowercased(std::string_view text);

/// What `name` is most likely a slip for, if any of them is near.
std::optional<std::string_view> nearestName(std::string_view name, std::span<const std::string_view> valid);

} // namespace dpucheck::base
