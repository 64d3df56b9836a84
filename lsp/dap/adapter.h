#pragma once

#include "framing/endpoint.h"

namespace dpucheck::dap {

/// Speaks the Debug Adapter Protocol until the editor ends it. Throws Error if the editor cannot be reached.
void serve(const framing::Endpoint& endpoint);

} // namespace dpucheck::dap
