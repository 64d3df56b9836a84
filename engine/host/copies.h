#pragma once

// Copies by the host. Spans lie inside their memory.

#include "engine/replay/replay.h"

namespace dpucheck::engine {

/// `isInput` is false for the program's own initial data.
void writeFromHost(Replay& replay, const Span& span, bool isInput);
/// After a copy: what it took from outside its buffer counts as undefined.
void markStrays(Replay& replay, const Span& copy);
/// Emits a transfer event for each variable that the span covers, and for each stretch between variables.
void reportTransfer(Replay& replay, const Span& span, bool toDpu);
/// Before a launch: where the host has sent only the start of a `__host` variable, the rest counts as undefined.
void markUnsent(Replay& replay);

} // namespace dpucheck::engine
