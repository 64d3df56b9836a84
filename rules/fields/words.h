#pragma once

// The English for facts that the engine states as types.

#include "engine/observer.h"

namespace dpucheck::rules {

/// "guard", "atomic bit 7"; "" if nothing is known.
std::string inWords(const engine::LockName& name);
/// "division by zero".
/// As in "at barrier `done`".
std::string inWords(const engine::Waiter& waiter);
std::string inWords(const engine::FaultEvent& fault);
/// "load factors[4] = 11", "store total = 6".
std::vector<std::string> effectsInWords(const engine::HistoryLine& line);

} // namespace dpucheck::rules
