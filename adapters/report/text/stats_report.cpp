#include "adapters/report/text/stats_report.h"

#include "adapters/report/phrases.h"
#include "adapters/report/text/time_report.h"
#include "base/text.h"

#include <algorithm>

namespace dpucheck::adapters {
namespace {

TextTable::Cell countCell(std::uint64_t count, std::uint64_t whole = 0) {
    return {grouped(count), whole != 0 ? static_cast<double>(count) / static_cast<double>(whole) : 0};
}

TextTable::Cell percentCell(std::uint64_t part, std::uint64_t whole) {
    return {percentPhrase(part, whole), countCell(part, whole).share};
}

template <typename Key, typename Item>
rules::Profile::Work totalWork(const std::map<Key, Item>& items) {
    rules::Profile::Work total;
    for (const auto& [key, work] : items)
        total.add(work);
    return total;
}

/// The busiest first.
TextTable functionTable(const rules::Profile& profile) {
    std::vector<std::pair<rules::Profile::FunctionName, rules::Profile::OfFunction>> functions(
        profile.functions.begin(), profile.functions.end());
    std::ranges::stable_sort(functions, std::greater{}, [](const auto& one) { return one.second.instructions; });
    const std::uint64_t total = totalWork(profile.functions).instructions;
    TextTable table({{"function"}, {"calls"}, {"instructions"}, {"share", true}, {"DMAs"}, {"DMA bytes"}});
    for (const auto& [function, work] : functions) {
        const bool inlined = work.calls == 0 && work.instructions != 0;
        table.add({{function.file.empty() ? function.name
                                          : base::concat(function.name, " (", function.file, ':', function.line, ')')},
                   inlined ? TextTable::Cell{"-"} : countCell(work.calls),
                   countCell(work.instructions),
                   percentCell(work.instructions, total),
                   countCell(work.dmas),
                   countCell(work.dmaBytes)});
    }
    return table;
}

TextTable taskletTable(const rules::Profile::OfProgram& program) {
    std::uint64_t most = 0;
    for (const auto& [id, tasklet] : program.tasklets)
        most = std::max(most, tasklet.instructions);
    TextTable table({{"tasklet"}, {"instructions", true}, {"DMAs"}, {"DMA bytes"}, {"peak stack", true}});
    for (const auto& [id, tasklet] : program.tasklets) {
        TextTable::Cell stack = countCell(tasklet.stackPeak, tasklet.stackSize);
        stack.text += base::concat(" of ", grouped(tasklet.stackSize));
        table.add({{base::concat(id)},
                   countCell(tasklet.instructions, most),
                   countCell(tasklet.dmas),
                   countCell(tasklet.dmaBytes),
                   stack});
    }
    return table;
}

/// The most contended first.
TextTable lockTable(const rules::Profile::OfProgram& program, bool hasTime) {
    std::vector<std::pair<std::string, rules::Profile::OfLock>> locks(program.locks.begin(), program.locks.end());
    std::ranges::stable_sort(locks, std::greater{}, [](const auto& one) { return one.second.spins; });
    std::uint64_t total = totalWork(program.tasklets).instructions;
    if (hasTime) // Most spins are then not among the instructions that ran.
        for (const auto& [name, lock] : locks)
            total += lock.spins;
    TextTable table({{"lock"}, {"acquisitions"}, {"instructions spinning"}, {"share", true}});
    for (const auto& [name, lock] : locks)
        table.add({{name}, countCell(lock.acquisitions), countCell(lock.spins), percentCell(lock.spins, total)});
    return table;
}

TextTable wramTable(const rules::Profile::WramBudget& wram) {
    TextTable table({{"WRAM"}, {"bytes"}, {"share", true}});
    const auto add = [&](const char* name, std::uint32_t bytes) {
        table.add({{name}, countCell(bytes), percentCell(bytes, wram.size)});
    };
    add("data", wram.data);
    add("stacks", wram.stacks);
    add("peak heap", wram.heapPeak);
    add("free", wram.free());
    return table;
}

} // namespace

TextTable mramTable(const rules::Profile::OfProgram& program) {
    TextTable table({{"MRAM of DPU " + program.mramDpu},
                     {"bytes"},
                     {"host sends"},
                     {"DPU reads"},
                     {"DPU writes"},
                     {"host fetches"}});
    const auto orDash = [](const std::string& text) { return TextTable::Cell{text.empty() ? "-" : text}; };
    for (const rules::Profile::OfMram& range : program.mram) {
        const auto share = [&](std::uint32_t bytes) {
            return bytes == 0 ? "" : bytes >= range.size ? "all" : percentPhrase(bytes, range.size);
        };
        table.add({{range.variable.empty() ? "heap" : range.variable},
                   {base::concat(grouped(range.offset), " to ", grouped(std::uint64_t{range.offset} + range.size - 1))},
                   orDash(range.sentAt),
                   orDash(share(range.readBytes)),
                   orDash(share(range.writtenBytes) + (range.writtenAt.empty() ? "" : " at " + range.writtenAt)),
                   orDash(range.fetchedAt)});
    }
    return table;
}

std::string statsReport(const rules::Profile& profile, TextTable::Style style) {
    std::string out = (profile.empty() ? "" : timeReport(profile.time, style)) + functionTable(profile).text(style);
    for (const auto& [path, program] : profile.programs) {
        const std::string heading = base::concat("program ", printable(path), ", ", grouped(program.launches),
                                                 program.launches == 1 ? " launch" : " launches");
        out += base::concat(Palette(style.colour).paint(Palette::kBlue, heading), "\n\n",
                            taskletTable(program).text(style), lockTable(program, !profile.time.empty()).text(style),
                            wramTable(program.wram).text(style), mramTable(program).text(style));
    }
    return out;
}

} // namespace dpucheck::adapters
