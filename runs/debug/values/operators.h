#pragma once
// C's conversions and operators on scalars. All throw Error for an operand that has no value, or the wrong type.

#include "debug/values/datum.h"

namespace dpucheck::debug {

/// An array becomes a pointer to its first element.
Datum decayed(const View& view, const Datum& datum);
Datum addressOf(const View& view, const Datum& lvalue);
Datum dereferenced(const View& view, const Datum& pointer);
std::int64_t integerIn(const View& view, const Datum& datum);
bool isTrue(const View& view, const Datum& datum);
Datum converted(const View& view, const Datum& datum, const engine::Type* type);
/// Any but `&&`, `||` and the assignments.
Datum combined(const View& view, std::string_view sign, const Datum& left, const Datum& right);

} // namespace dpucheck::debug
