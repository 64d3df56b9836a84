#include "simulator/dpu/mram.h"

#include <cstring>

namespace dpucheck::simulator {

void Mram::read(dpu::Address address, std::span<std::byte> into) const {
    while (!into.empty()) {
        const std::size_t page = address / kPageBytes, offset = address % kPageBytes;
        const std::size_t size = std::min(into.size(), kPageBytes - offset);
        if (page < pages_.size() && pages_[page])
            std::memcpy(into.data(), pages_[page]->data() + offset, size);
        else
            std::memset(into.data(), 0, size);
        into = into.subspan(size);
        address += size;
    }
}

void Mram::write(dpu::Address address, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const std::size_t page = address / kPageBytes, offset = address % kPageBytes;
        const std::size_t size = std::min(bytes.size(), kPageBytes - offset);
        pages_.resize(std::max(pages_.size(), page + 1));
        if (!pages_[page])
            pages_[page] = std::make_unique<Page>();
        std::memcpy(pages_[page]->data() + offset, bytes.data(), size);
        bytes = bytes.subspan(size);
        address += size;
    }
}

} // namespace dpucheck::simulator
