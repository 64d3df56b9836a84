#pragma once

#include "simulator/host/image.h"

namespace dpucheck::simulator {

/// Throws Refusal unless hosts may name it. `image` is null for a DPU without a program.
Symbol symbolForHost(const Image* image, std::string_view name);

/// The bytes that a copy of `size` at `offset` in a variable is about. `name` may be empty. Throws Refusal.
dpu::Span spanOfCopy(const dpu::Chip& chip, const Symbol& symbol, std::string_view name, std::uint64_t offset,
                     std::uint64_t size, bool toDpu);

} // namespace dpucheck::simulator
