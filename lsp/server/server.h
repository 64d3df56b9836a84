#pragma once

#include "framing/endpoint.h"

namespace dpucheck::server {

/// Runs the language server until the editor ends it. Returns the exit status: 0 after a `shutdown` request, else 1.
/// Throws Error if the editor cannot be reached.
int serve(const framing::Endpoint& endpoint);

} // namespace dpucheck::server
