#pragma once

// Where undefined values are read, and where they matter.

#include "engine/replay/replay.h"

namespace dpucheck::engine {

/// The origin of the undefined bits that `site` takes from WRAM, where they had origin `id`.
OriginId originOfRead(Replay& replay, OriginId id, Site site, Address address, std::uint32_t size);

/// The instruction at `pc` relies on undefined bits.
void useUndefined(Replay& replay, Tasklet& tasklet, Pc pc, UseEvent::Purpose purpose, OriginId id);
/// It puts a value that was computed from undefined bits where the host may fetch it. That matters only if the host
/// does.
void noteOutput(Replay& replay, Tasklet& tasklet, Pc pc, Space space, OriginId id);
void reportOutput(Replay& replay, Site site, const HostExchange::Output& output);

} // namespace dpucheck::engine
