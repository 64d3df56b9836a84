// The simulator against what the vendor's did with single instructions. The head of the data explains its columns.

#include "adapters/trace/trace_file.h"
#include "simulator/dpu/handlers.h"
#include "simulator/dpu/processor.h"

#include <doctest/doctest.h>
#include <sstream>

namespace dpucheck::simulator {
namespace {

std::vector<std::string> piecesOf(const std::string& text, char separator) {
    std::vector<std::string> pieces;
    std::istringstream stream(text == "-" ? "" : text);
    for (std::string piece; std::getline(stream, piece, separator);)
        pieces.push_back(piece);
    return pieces;
}

std::uint64_t fromHex(const std::string& text) {
    return std::stoull(text, nullptr, 16);
}

std::uint32_t flagsFrom(const std::string& digits) {
    return (digits[0] == '1' ? kZeroFlag : 0) | (digits[1] == '1' ? kCarryFlag : 0);
}

class Vector {
public:
    Vector(const std::string& line, const std::shared_ptr<const Code>& code, const Schedule& order)
        : columns_(piecesOf(line, '\t')), id_(std::stoi(columns_[2])), dpu_(dpu::Chip(), order) {
        dpu_.code = code;
        const_cast<Code&>(*code).write(fromHex(columns_[3]), fromHex(columns_[1]));
        dpu_.start(id_, fromHex(columns_[3]));
        tasklet().flags = flagsFrom(columns_[4]);
        for (const std::string& item : piecesOf(columns_[5], ','))
            set(item);
    }

    bool hasHandler() { return kHandlers[dpu_.code->operations()[tasklet().pc].handler].isKnown(); }

    bool holds() {
        const bool isDma = columns_[8].find('<') != std::string::npos;
        const std::vector<std::byte> source = isDma ? fillSource(columns_[8]) : std::vector<std::byte>();
        const bool wasFlagged = columns_[4] != "--";
        if (execute(dpu_, {&step_, 1}) != 1 || step_.thread() != id_ || dpu_.hasFaulted != (columns_[6] == "fault"))
            return false;
        if (dpu_.hasFaulted)
            return true;
        const std::uint32_t flipped = step_.flips() & (kZeroFlag | kCarryFlag);
        if (tasklet().pc != fromHex(columns_[6]) || (wasFlagged && tasklet().flags != flagsFrom(columns_[7])) ||
            flipped != (tasklet().flags ^ flagsFrom(columns_[4])))
            return false;
        return isDma ? arrived(columns_[8], source)
                     : std::ranges::all_of(piecesOf(columns_[8], ','), [&](const auto& item) { return has(item); });
    }

private:
    Tasklet& tasklet() { return dpu_.tasklets[id_]; }

    static std::pair<std::size_t, std::uint64_t> parse(const std::string& item) {
        const std::size_t place = item[0] == 't' ? 0 : std::stoul(item.substr(1), nullptr, item[0] == 'r' ? 10 : 16);
        return {place, fromHex(item.substr(item.find('=') + 1))};
    }

    void set(const std::string& item) {
        const auto [place, value] = parse(item);
        switch (item[0]) {
        case 'r': tasklet().registers[place] = value; break;
        case 'w': std::memcpy(&dpu_.wram[place], &value, 8); break;
        case 'a': dpu_.locks[place] = value != 0; break;
        case 'b': dpu_.runBits[place] = value != 0; break;
        default: dpu_.counter = Counter(value);
        }
    }

    bool has(const std::string& item) {
        const auto [place, value] = parse(item);
        const bool isHighHalf = place % 2 == 0 && columns_[8].find(',') != std::string::npos;
        switch (item[0]) {
        case 'r':
            return tasklet().registers[place] == value && (step_.result() >> (isHighHalf ? 32 : 0) & ~0U) == value;
        case 'w': return std::memcmp(&dpu_.wram[place], &value, 8) == 0;
        case 'a': return dpu_.locks[place] == (value != 0);
        default: return dpu_.runBits[place] == (value != 0);
        }
    }

    /// For IRAM the bytes are a `fault` instruction in each slot.
    std::vector<std::byte> fillSource(const std::string& dma) {
        const std::string from = dma.substr(dma.find('<') + 1);
        std::vector<std::byte> bytes(fromHex(dma.substr(dma.find(':') + 1)));
        std::ranges::fill(dpu_.wram, std::byte{0xee});
        if (from.starts_with("zero"))
            return bytes;
        for (std::size_t at = 0; at < bytes.size(); at += 8) {
            const std::uint64_t word = dma[0] == 'i' ? 0x7e6320000000 : at * 0x0101010101010101 + 1;
            std::memcpy(&bytes[at], &word, 8);
        }
        if (from[0] == 'w')
            std::ranges::copy(bytes, &dpu_.wram[fromHex(from.substr(1))]);
        else
            dpu_.mram.write(fromHex(from.substr(1)), bytes);
        return bytes;
    }

    bool arrived(const std::string& dma, const std::vector<std::byte>& source) {
        const std::size_t address = fromHex(dma.substr(1));
        std::vector<std::byte> found(source.size());
        if (dma[0] == 'i')
            return std::ranges::all_of(std::span(&dpu_.code->operations()[address / 8], source.size() / 8),
                                       [](const Operation& slot) { return slot.opcode == dpu::Opcode::Fault; });
        if (dma[0] == 'w')
            std::copy_n(&dpu_.wram[address], found.size(), found.begin());
        else
            dpu_.mram.read(address, found);
        return found == source;
    }

    std::vector<std::string> columns_;
    unsigned id_;
    Processor dpu_;
    dpu::Step step_{};
};

} // namespace

TEST_CASE("every instruction does what it did on the vendor's simulator") {
    std::string text;
    adapters::readTraceFile(TEST_DATA "/isa-semantics.tsv.xz", [&](std::span<const std::byte> bytes, auto) {
        text.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        return true;
    });
    const auto code = std::make_shared<Code>();
    std::size_t rows = 0;
    for (const std::string& line : piecesOf(text, '\n')) {
        if (line.starts_with('#'))
            continue;
        ++rows;
        Vector general(line, code, QueueOrder());
        const bool hasHandler = general.hasHandler();
        CHECK_MESSAGE(general.holds(), line);
        if (hasHandler) // Only slices use it.
            CHECK_MESSAGE(Vector(line, code, TimedOrder()).holds(), line);
    }
    CHECK(rows == 36128);
}

} // namespace dpucheck::simulator
