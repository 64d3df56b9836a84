// One simulated DPU for tests/support/dpu_simulator.py, which can also do to it what only a debugger does. Takes the
// chip's sizes as arguments, and answers each line of input with one of output. Bytes are in hexadecimal.

#include "adapters/elf/image_reader.h"
#include "base/text.h"
#include "simulator/host/recorded_dpu.h"

#include <iostream>
#include <sstream>

namespace dpucheck {
namespace {

std::string inHex(std::span<const std::byte> bytes) {
    std::string text;
    for (const std::byte byte : bytes)
        text += base::hex(static_cast<unsigned>(byte), 2).substr(2);
    return text;
}

class Driver {
public:
    explicit Driver(const dpu::Chip& chip)
        : dpu_(chip, {}, [this](auto bytes) { trace_.insert(trace_.end(), bytes.begin(), bytes.end()); }) {}

    std::string answer(const std::string& line) {
        std::istringstream words(line);
        std::string command, text;
        std::uint64_t first = 0, second = 0, third = 0;
        std::getline(words >> command >> first >> second >> third >> std::ws, text);
        if (command == "load")
            dpu_.load(simulator::Delivery::of(adapters::readImage(text), text));
        else if (command == "write")
            write(first, second, text);
        else if (command == "read" || command == "peek")
            return read(first, second, third, command == "read");
        else if (command == "start")
            dpu_.start(first, second);
        else if (command == "run")
            return run(first);
        else if (command == "mark")
            dpu_.mark(static_cast<dpu::Activity>(first), second != 0);
        else if (command == "patch")
            dpu_.writeIram(first, second);
        else if (command == "set")
            dpu_.setRegister(first, second, third);
        else if (command == "get")
            return base::concat(dpu_.processor().tasklets.at(first).registers.at(second));
        return command == "trace" ? inHex(trace_) : "";
    }

private:
    static dpu::Space spaceOf(bool isWram) { return isWram ? dpu::Space::Wram : dpu::Space::Mram; }

    void write(bool isWram, dpu::Address address, const std::string& digits) {
        std::vector<std::byte> bytes;
        for (std::size_t at = 0; at < digits.size(); at += 2)
            bytes.push_back(static_cast<std::byte>(std::stoi(digits.substr(at, 2), nullptr, 16)));
        dpu_.write({spaceOf(isWram), address, bytes});
    }

    std::string read(bool isWram, dpu::Address address, std::size_t size, bool isRecorded) {
        const std::size_t before = trace_.size();
        std::string text;
        dpu_.read(dpu::spanOf(spaceOf(isWram), address, size), [&](auto bytes) { text += inHex(bytes); });
        if (!isRecorded)
            trace_.resize(before);
        return text;
    }

    std::string run(std::uint64_t turns) {
        simulator::Processor& processor = dpu_.processor();
        processor.hasFaulted = false;
        while (turns != 0 && processor.isRunning())
            turns -= dpu_.run(turns);
        return processor.hasFaulted ? "fault" : processor.isRunning() ? "limit" : "stopped";
    }

    std::vector<std::byte> trace_;
    simulator::RecordedDpu dpu_;
};

} // namespace
} // namespace dpucheck

int main(int count, char** words) try {
    const std::vector<std::string> arguments(words, words + count);
    const auto size = [&](std::size_t index) { return static_cast<std::uint32_t>(std::stoul(arguments.at(index))); };
    dpucheck::Driver driver({size(1), size(2), size(3)});
    for (std::string line; std::getline(std::cin, line);)
        std::cout << driver.answer(line) << std::endl;
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
