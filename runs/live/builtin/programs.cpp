#include "live/builtin/programs.h"

#include "adapters/elf/image_reader.h"
#include "base/memory_file.h"
#include "simulator/host/refusal.h"

namespace dpucheck::live {

const LoadedProgram& Programs::add(const std::string& path, std::string bytes) {
    const std::lock_guard lock(mutex_);
    auto key = std::pair(path, base::digestOfBytes(std::as_bytes(std::span(bytes))));
    if (const auto known = byContents_.find(key); known != byContents_.end())
        return *known->second;
    const base::MemoryFile file("program", bytes);
    try {
        programs_.push_back({static_cast<std::uint32_t>(programs_.size()), path, adapters::readImage(file.path())});
    } catch (const base::Error& error) {
        throw simulator::Refusal(
            simulator::wire::kBadExecutable,
            base::concat("a load of ", path.empty() ? "a program in memory" : path, ": ", error.what()));
    }
    checker_.offerProgram(path, std::move(bytes));
    return *(byContents_[std::move(key)] = &programs_.back());
}

const LoadedProgram& Programs::withNumber(std::uint64_t number) {
    const std::lock_guard lock(mutex_);
    if (number >= programs_.size())
        throw simulator::Refusal(simulator::wire::kNoProgram, "a use of a program that no load has returned");
    return programs_[number];
}

} // namespace dpucheck::live
