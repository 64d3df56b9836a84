#include "engine/replay/watches.h"

#include "engine/ordering/races.h"

namespace dpucheck::engine {
namespace {

constexpr std::string_view kVirtualPrefix = "vmutex_";

std::optional<Watches::Kind> kindOf(const Program& program, const Global& global) {
    if (global.name == "__sys_heap_pointer")
        return Watches::Kind::HeapPointer;
    if (global.name == "__stdout_cache_buffer")
        return Watches::Kind::PrintBuffer;
    if (global.name.starts_with(kVirtualPrefix)) {
        const std::string guards = "hw_mutexes_" + global.name.substr(kVirtualPrefix.size());
        if (std::ranges::find(program.locks, guards, &Program::LockSymbol::name) != program.locks.end())
            return Watches::Kind::LockWord;
    }
    return global.isVolatile && !global.runtime ? std::optional(Watches::Kind::Flag) : std::nullopt;
}

} // namespace

const Watches::Range* Watches::at(Address address) const {
    for (const Range& range : ranges)
        if (address >= range.begin && address < range.end)
            return &range;
    return nullptr;
}

bool Watches::isFlag(Address address) const {
    const Range* range = at(address);
    return range != nullptr && range->kind == Kind::Flag;
}

bool Watches::isLockWord(Address address) const {
    const Range* range = at(address);
    return range != nullptr && range->kind == Kind::LockWord;
}

void setWatches(Core& core) {
    core.watches = {};
    for (const Global& global : core.program->globals) {
        const auto kind = global.space == Space::Wram ? kindOf(*core.program, global) : std::nullopt;
        if (!kind)
            continue;
        const std::string name = kind == Watches::Kind::LockWord ? global.name.substr(kVirtualPrefix.size()) : "";
        core.watches.ranges.push_back({*kind, global.address, global.address + global.size, name});
        core.wram.forEachWord(global.address, global.address + global.size,
                              [](Cell& cell, std::uint32_t) { cell.state |= Cell::kWatched; });
        if (kind == Watches::Kind::HeapPointer)
            core.heap.top = std::max(core.heap.top, core.wram.at(global.address).value.bits);
    }
}

void beforeWatchedLoad(Core& core, Tasklet& tasklet, Address address) {
    if (core.watches.isFlag(address))
        tasklet.clock.join(core.watches.flagClocks[address / 4]);
}

void afterWatchedStore(Core& core, Tasklet& tasklet, Pc pc, Address address, const Value& value, std::uint32_t before) {
    const Watches::Range* range = core.watches.at(address);
    if (range == nullptr)
        return;
    switch (range->kind) {
    case Watches::Kind::HeapPointer: moveHeapTop(core, tasklet.site(pc), value.bits); break;
    case Watches::Kind::PrintBuffer:
        if (value.undefined != 0) {
            useUndefined(core, tasklet, pc, UseEvent::Purpose::Print, value.origin);
            core.wram.at(address).value.undefined = 0;
        }
        break;
    case Watches::Kind::LockWord:
        storeVirtualLocks(core, tasklet, pc, *range, address, before >> 8 * (address % 4), value.bits);
        break;
    case Watches::Kind::Flag:
        core.watches.flagClocks[address / 4].join(tasklet.clock);
        tick(core, tasklet);
        break;
    }
}

} // namespace dpucheck::engine
