#include "engine/code/runtime_symbols.h"

#include "base/text.h"
#include "dpu/runtime/names.h"

namespace dpucheck::engine {
namespace {

using dpu::name::kGuardPrefix, dpu::name::kVirtualPrefix;

RuntimeSymbols::NamedLock namedLock(const Program& program, const Program::LockSymbol& symbol) {
    std::string_view name = symbol.name;
    const auto strip = [&](std::string_view prefix) {
        const bool fits = name.starts_with(prefix);
        name.remove_prefix(fits ? prefix.size() : 0);
        return fits;
    };
    LockKind kind = LockKind::Other;
    strip(dpu::name::kLockPrefix);
    if (strip(kGuardPrefix))
        kind = program.findGlobal(base::concat(kVirtualPrefix, name)) != nullptr ? LockKind::Guard : LockKind::Mutex;
    else if (strip(dpu::name::kMutexPrefix))
        kind = LockKind::Mutex;
    else if (dpu::name::isWaitingLock(name, name))
        kind = LockKind::Waiting;
    else if (dpu::name::isPrivateLock(name))
        kind = LockKind::Private;
    return {{std::string(name), symbol.bit, symbol.count}, kind};
}

std::optional<Watch> watchOf(const Program& program, const Global& global) {
    const auto watch = [&](Watch::Kind kind, std::string name = "") {
        return Watch{kind, global.address, global.address + global.size, std::move(name)};
    };
    if (global.name == dpu::name::kHeapPointer)
        return watch(Watch::Kind::HeapPointer);
    if (global.name == dpu::name::kLogCache)
        return watch(Watch::Kind::PrintBuffer);
    if (global.name.starts_with(kVirtualPrefix)) {
        const std::string name = global.name.substr(kVirtualPrefix.size());
        if (std::ranges::count(program.locks, base::concat(kGuardPrefix, name), &Program::LockSymbol::name) != 0)
            return watch(Watch::Kind::LockWord, name);
    }
    return std::nullopt;
}

void watchVolatileBytes(const Type& type, Address at, std::vector<Watch>& watches) {
    if (type.isVolatile && !watches.empty() && watches.back().kind == Watch::Kind::Flag && watches.back().end >= at) {
        watches.back().end = std::max(watches.back().end, at + type.size);
    } else if (type.isVolatile) {
        watches.push_back({Watch::Kind::Flag, at, at + type.size});
    } else if (type.kind == Type::Kind::Array) {
        const Address before = watches.empty() ? 0 : watches.back().end;
        for (Address offset = 0;
             offset < type.size && (offset == 0 || (!watches.empty() && watches.back().end != before));
             offset += type.element->size)
            watchVolatileBytes(*type.element, at + offset, watches);
    } else {
        for (const Type::Member& member : type.members)
            if (member.offset + member.type->size <= type.size)
                watchVolatileBytes(*member.type, at + member.offset, watches);
    }
}

} // namespace

RuntimeSymbols::RuntimeSymbols(const Program& program)
    : hasUnlockedAlloc_(program.findFunction(dpu::name::kUnlockedAlloc) != nullptr) {
    if (const Function* main = program.findFunction(dpu::name::kMain))
        mainEntry_ = makeSite(0, main->code.begin);
    for (const Program::LockSymbol& symbol : program.locks)
        locks_.push_back(namedLock(program, symbol));
    for (const Global& global : program.globals) {
        if (global.space != Space::Wram)
            continue;
        if (const std::optional<Watch> watch = watchOf(program, global)) {
            watches_.push_back(*watch);
            if (watch->kind == Watch::Kind::HeapPointer)
                heapPointer_ = global.address;
        } else if (!global.runtime && global.type != nullptr && global.type->isVolatile) {
            watches_.push_back({Watch::Kind::Flag, global.address, global.address + global.size});
        } else if (!global.runtime && global.type != nullptr) {
            watchVolatileBytes(*global.type, global.address, watches_);
        }
        if (global.runtime && (global.name == dpu::name::kStackTable || global.name.starts_with(dpu::name::kLogPrefix)))
            nearNull_.push_back(&global);
        if (global.name == dpu::name::kUnalignedBuffer)
            unalignedBuffers_.push_back(&global);
    }
}

const Watch* RuntimeSymbols::watchAt(Address address) const {
    const auto watch = std::ranges::upper_bound(watches_, address, {}, &Watch::end);
    return watch != watches_.end() && watch->begin <= address ? &*watch : nullptr;
}

bool RuntimeSymbols::isWatched(Address address, Watch::Kind kind) const {
    const Watch* watch = watchAt(address);
    return watch != nullptr && watch->kind == kind;
}

bool RuntimeSymbols::makesBlocks(const Function& function) const {
    // A block is born under the heap's lock, in the inner function, which also survives link-time inlining.
    return heapPointer_ && !(hasUnlockedAlloc_ && function.name == dpu::name::kAlloc);
}

bool RuntimeSymbols::liesNearNull(const Global* global) const {
    return std::ranges::count(nearNull_, global) != 0;
}

bool RuntimeSymbols::isUnalignedBuffer(const Global* global) const {
    return std::ranges::count(unalignedBuffers_, global) != 0;
}

} // namespace dpucheck::engine
