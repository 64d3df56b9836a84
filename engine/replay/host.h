#pragma once

// Copies by the host. Spans lie inside their memory.

#include "engine/replay/core.h"

namespace dpucheck::engine {

/// `isInput` is false for the program's own initial data.
void writeFromHost(Core& core, const Span& span, bool isInput);
/// Emits a transfer event for each variable that the span covers, and for each stretch between variables.
void reportTransfer(Core& core, const Span& span, bool toDpu);

} // namespace dpucheck::engine
