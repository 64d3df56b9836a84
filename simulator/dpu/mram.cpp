#include "simulator/dpu/mram.h"

#include <cstring>
#include <mutex>

namespace dpucheck::simulator {
namespace {

/// One thread receives a page and another replaces it by a copy, and malloc would not let the second reuse the memory.
class SparePages {
public:
    Mram::Page* take() {
        const std::lock_guard lock(mutex_);
        return count_ == 0 ? new Mram::Page : pages_.at(--count_);
    }
    void give(Mram::Page* page) {
        const std::lock_guard lock(mutex_);
        if (count_ == pages_.size())
            delete page;
        else
            pages_.at(count_++) = page;
    }

private:
    std::mutex mutex_;
    std::array<Mram::Page*, 64> pages_{};
    std::size_t count_ = 0;
};

SparePages sparePages;

} // namespace

std::shared_ptr<Mram::Page> Mram::newPage() {
    return {sparePages.take(), [](Page* page) { sparePages.give(page); }};
}

std::span<const std::byte> Mram::view(dpu::Address address, std::size_t size) const {
    static const Page kZeros{};
    const std::size_t index = address / kPageBytes, offset = address % kPageBytes;
    const Page& page = index < slots_.size() && slots_[index].page ? *slots_[index].page : kZeros;
    return {page.data() + offset, std::min(size, kPageBytes - offset)};
}

void Mram::read(dpu::Address address, std::span<std::byte> into) const {
    for (std::size_t done = 0; done < into.size();) {
        const std::span<const std::byte> part = view(address + done, into.size() - done);
        std::memcpy(&into[done], part.data(), part.size());
        done += part.size();
    }
}

Mram::Slot& Mram::slotAt(dpu::Address address) {
    if (address / kPageBytes >= slots_.size())
        slots_.resize(address / kPageBytes + 1);
    return slots_[address / kPageBytes];
}

void Mram::write(dpu::Address address, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const std::size_t offset = address % kPageBytes, size = std::min(bytes.size(), kPageBytes - offset);
        Slot& slot = slotAt(address);
        if (slot.own == nullptr || slot.page.use_count() != 1) {
            const std::shared_ptr<Page> page = newPage();
            read(address - offset, *page);
            slot = {page, page.get()};
        }
        std::memcpy(slot.own->data() + offset, bytes.data(), size);
        bytes = bytes.subspan(size);
        address += size;
    }
}

void Mram::share(dpu::Address address, std::shared_ptr<const Page> page) {
    slotAt(address) = {std::move(page)};
}

std::size_t Mram::footprintBeside(const Mram* earlier) const {
    std::size_t bytes = slots_.size() * sizeof(Slot);
    for (std::size_t index = 0; earlier != nullptr && index < std::min(slots_.size(), earlier->slots_.size()); ++index)
        if (earlier->slots_[index].page && earlier->slots_[index].page != slots_[index].page)
            bytes += kPageBytes;
    return bytes;
}

} // namespace dpucheck::simulator
