#pragma once

#include "base/error.h"
#include "simulator/libdpu/wire.h"

namespace dpucheck::simulator {

/// A call of the host's that the vendor's library would not carry out. The text names the call and says why.
struct Refusal : base::Error {
    Refusal(wire::Status code, const std::string& why) : Error(why), status(code) {}

    wire::Status status;
};

} // namespace dpucheck::simulator
