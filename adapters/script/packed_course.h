#pragma once

// Courses are most of a script. Their numbers are small, so each takes only as many bytes as it needs, 7 bits in each.

#include "simulator/dpu/course.h"

#include <optional>
#include <string>

namespace dpucheck::adapters {

void appendPacked(std::string& out, const simulator::Course& course);
/// Nothing unless the bytes are one whole course.
std::optional<simulator::Course> unpackedCourse(std::string_view bytes);

} // namespace dpucheck::adapters
