#pragma once

#include "simulator/dpu/processor.h"
#include "simulator/host/image.h"

#include <functional>

namespace dpucheck::simulator {

/// A DPU as its host works it. What happens goes to a sink at once, as the records of a trace of format 4.
class RecordedDpu {
public:
    using Sink = std::function<void(std::span<const std::byte>)>;

    RecordedDpu(const dpu::Chip& chip, const Schedule& schedule, Sink sink);

    /// `path` is empty for a program that came from memory.
    void load(const Image& image, std::string_view path);
    /// The bytes lie within the memory.
    void write(dpu::Space space, dpu::Address address, std::span<const std::byte> bytes);
    void read(dpu::Space space, dpu::Address address, std::span<std::byte> into);
    /// A launch is tasklet 0 at pc 0.
    void start(unsigned tasklet, dpu::Pc pc);
    /// Runs up to `turns` turns, and at most a few thousand. Returns how many.
    std::size_t run(std::uint64_t turns = UINT64_MAX);

    // What a debugger does besides.
    void mark(dpu::Activity activity, bool begins);
    void writeIram(dpu::Pc slot, std::uint64_t word);
    void setRegister(unsigned tasklet, unsigned index, std::uint32_t value);

    Processor& processor() { return processor_; }

private:
    Sink sink_;
    Processor processor_;
};

} // namespace dpucheck::simulator
