#pragma once
// Mutexes, barriers and semaphores as values: who holds them, and who waits.

#include "debug/values/datum.h"

namespace dpucheck::debug {

/// Those of `MUTEX_INIT`, whose variables the linker mostly drops.
std::vector<NamedDatum> mutexesOf(const View& view);
/// Nothing unless it is one of them, or a set of mutexes.
std::optional<std::string> waitingAt(const View& view, const Datum& datum);

} // namespace dpucheck::debug
