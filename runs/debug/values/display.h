#pragma once
// Values and places as a reader of C expects them.

#include "debug/values/datum.h"

namespace dpucheck::debug {

/// On one line; long ones are cut short. One that is undefined, optimised out or not in the trace says so,
/// and unless `isBrief` an undefined scalar says where it came from.
std::string textOf(const View& view, const Datum& datum, bool isBrief = false);
std::string typeNameOf(const Datum& datum);
/// "rows[1][3]", "DPU_MRAM_HEAP_POINTER+64", "byte 8 of the block from main.c:12".
std::string nameOf(const View& view, const dpu::Span& bytes);
/// Its members, with those of anonymous ones; of a pointer, what it points at. Arrays have elements instead.
std::vector<NamedDatum> childrenOf(const View& view, const Datum& datum);
/// An array itself. For a pointer into an array or a live block with room for several: the rest of that.
std::optional<Datum> elementsOf(const View& view, const Datum& datum);

} // namespace dpucheck::debug
