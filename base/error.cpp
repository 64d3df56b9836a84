#include "base/error.h"

#include <system_error>

namespace dpucheck::base {

std::string messageOf(const std::exception& error) {
    if (dynamic_cast<const std::bad_alloc*>(&error))
        return "out of memory; lower -j, use fewer DPUs, or raise the limit (see `ulimit -v`)";
    const auto* system = dynamic_cast<const std::system_error*>(&error);
    if (system && system->code() == std::errc::resource_unavailable_try_again)
        return "cannot start a thread; lower -j, or raise the limits (see `ulimit -u` and `ulimit -v`)";
    return error.what();
}

} // namespace dpucheck::base
