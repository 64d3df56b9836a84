#pragma once

#include "adapters/elf/host_lines.h"
#include "live/builtin/channel.h"
#include "simulator/libdpu/wire.h"

namespace dpucheck::live {

/// One request of our libdpu's, none of whose numbers can be trusted.
struct Request : simulator::wire::Request {
    /// A buffer of the host's, and which of a DPU's bytes it has.
    struct Buffer : engine::HostBuffer {
        std::uint32_t dpu = 0;
        std::uint64_t at = 0;
    };

    /// Waits for it. Throws Error if it is damaged, and HostGone.
    Request(const Channel& channel, adapters::HostLines& lines, std::string_view command);

    bool has(std::uint32_t flag) const { return (flags & flag) != 0; }
    /// What the rules hear of it.
    engine::HostCallEvent event() const;

    std::vector<std::uint32_t> ids;
    std::vector<engine::HostExtent> places; ///< Its extents.
    std::string function, name, executable;
    engine::SharedStack stack;
    std::vector<Buffer> buffers; ///< Those that its copy leaves, by DPU; or the one that a notice is about.
};

engine::HostCallEvent::Refusal kindOfRefusal(simulator::wire::Status status);

} // namespace dpucheck::live
