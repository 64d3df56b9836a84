#pragma once

#include "adapters/source/evidence/names.h"

#include <span>

namespace dpucheck::adapters {

/// A call in the source. Both are null if it is not known.
struct CallInSource {
    const FunctionNames* names = nullptr;
    const Node* call = nullptr;
};

/// How many of the low three bits of a DMA's length the source may have cleared, as `(n + 7) & ~7` and `n / 2 * 4` do.
/// In doubt all three. `calls` has the DMA, and then each inlined call that it is in.
unsigned roundedBitsOfLength(std::span<const CallInSource> calls);

} // namespace dpucheck::adapters
