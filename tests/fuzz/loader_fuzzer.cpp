// Input: an executable. It is read for the checker and for the simulator, run for a moment, and its log is read.

#include "adapters/elf/image_reader.h"
#include "adapters/elf/program_reader.h"
#include "base/memory_file.h"
#include "base/text.h"
#include "simulator/host/log.h"
#include "simulator/host/recorded_dpu.h"

using namespace dpucheck;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const base::MemoryFile file("program", {reinterpret_cast<const char*>(data), size});
    try {
        const simulator::Image image = adapters::readImage(file.path());
        const auto dpu = std::make_unique<simulator::RecordedDpu>(image.chip, simulator::QueueOrder(), [](auto) {});
        dpu->load(simulator::Delivery::of(image, "program"));
        dpu->start(0, 0);
        dpu->run();
        adapters::readProgram(file.path());
        simulator::readLog(image.chip, image, [&](const dpu::Span& span) {
            std::string bytes;
            dpu->read(span, [&](auto part) { bytes += base::textOfBytes(part); });
            return bytes;
        });
    } catch (const base::Error&) { // A refusal is the right answer to most inputs.
    }
    return 0;
}
