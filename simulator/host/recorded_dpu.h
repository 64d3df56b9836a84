#pragma once

#include "simulator/dpu/processor.h"
#include "simulator/host/image.h"
#include "simulator/host/parcel.h"

#include <functional>

namespace dpucheck::simulator {

/// A program on its way to some DPUs.
struct Delivery {
    /// `pool` may be null.
    static Delivery of(const Image& image, std::string path, PagePool* pool = nullptr);

    std::string path; ///< Empty for a program that came from memory.
    std::vector<std::uint64_t> words;
    std::shared_ptr<const Code> code;
    std::vector<Parcel> segments;
};

/// A DPU as its host works it. What happens goes to a sink at once, as the records of a trace of format 4.
class RecordedDpu {
public:
    using Sink = std::function<void(std::span<const std::byte>)>;

    RecordedDpu(const dpu::Chip& chip, const Schedule& schedule, Sink sink);

    void load(const Delivery& program);
    /// For these two, the span lies within the memory. The second gives `take` the bytes, a part at a time.
    void write(const Parcel& parcel);
    void read(const dpu::Span& span, const Sink& take);
    /// A launch is tasklet 0 at pc 0.
    void start(unsigned tasklet, dpu::Pc pc);
    /// Runs up to `turns` turns, and at most a few thousand. Returns how many. Before the sink has their records,
    /// `course` has how they went; it may be null.
    std::size_t run(std::uint64_t turns = UINT64_MAX, Course* course = nullptr);
    /// Does again what one `run` did.
    void repeat(const Course& course);

    // What a debugger does besides.
    void mark(dpu::Activity activity, bool begins);
    void writeIram(dpu::Pc slot, std::uint64_t word);
    void setRegister(unsigned tasklet, unsigned index, std::uint32_t value);

    Processor& processor() { return processor_; }
    const Processor& processor() const { return processor_; }

private:
    Sink sink_;
    Processor processor_;
};

} // namespace dpucheck::simulator
