#pragma once

#include "server/server.h"

namespace dpucheck::dap {

/// Speaks the Debug Adapter Protocol until the editor ends it. Throws Error if the editor cannot be reached.
void serve(const server::Endpoint& endpoint);

} // namespace dpucheck::dap
