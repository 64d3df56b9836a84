#pragma once

#include "base/error.h"
#include "simulator/libdpu/wire.h"

namespace dpucheck::simulator {

/// A call of the host's that the vendor's library would not carry out. The text names the call and says why.
struct Refusal : base::Error {
    Refusal(wire::Status code, const std::string& why, std::string_view likely = "")
        : Error(why), status(code), suggestion(likely) {}

    wire::Status status;
    std::string suggestion; ///< The symbol that was probably meant.
};

} // namespace dpucheck::simulator
